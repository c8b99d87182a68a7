// One row's neighbourhood in two graphs, drawn by Cytoscape.js with each pair in the same place.

const mostDrawn = 48;  // Their names still fit around a circle on a phone.
const mostSideEdges = 120;
const longestLabel = 14;
const radius = 120;
const [arcOut, arcIn] = [1, 2];
const kindColours = { common: '#5b6878', lost: palette[1], gained: palette[0] };

/** For a row in one graph, a map from each neighbour's row to its arcs. */
const arcsOf = (row, g) => new Map(row.near[g].map((code) => [Math.floor(code / 4), code % 4]));

/** Each neighbour with its arcs in both graphs, in the order common, lost, gained. */
function neighboursOf(row, sides, nameOf) {
  const maps = sides.map((g) => arcsOf(row, g));
  const kinds = Object.keys(kindColours);
  return distinct(maps.flatMap((map) => [...map.keys()])).map((id) => {
    const arcs = maps.map((map) => map.get(id) ?? 0);
    return { id, arcs, kind: arcs[0] & arcs[1] ? 'common' : arcs[0] ? 'lost' : 'gained' };
  }).sort((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind) || collator.compare(nameOf(a.id), nameOf(b.id)));
}

/** Long names, such as database identifiers, often differ only at their end. */
function shortLabel(name) {
  const letters = [...name];
  return letters.length <= longestLabel ? name : `${letters.slice(0, 5).join('')}…${letters.slice(6 - longestLabel).join('')}`;
}

const drawingStyle = [
  { selector: 'node', style: { width: 11, height: 11, label: 'data(label)', 'font-size': 12, color: '#1c2430', 'text-events': 'yes',
    'font-family': 'system-ui, sans-serif', 'text-valign': 'center', 'background-color': 'data(colour)' } },
  { selector: 'node[angle]', style: { 'text-rotation': 'data(angle)', 'text-margin-x': 'data(dx)', 'text-margin-y': 'data(dy)' } },
  { selector: '.apart', style: { 'background-color': '#fff', 'border-width': 1.5, 'border-color': '#b4bcc7', color: '#78828f' } },
  { selector: '.centre', style: { width: 20, height: 20, 'font-size': 14, 'font-weight': 'bold', 'text-valign': 'bottom', 'text-margin-y': 4,
    'text-background-color': '#fff', 'text-background-opacity': 0.9, 'text-background-padding': 2 } },
  { selector: 'edge', style: { width: 1.8, 'line-color': 'data(colour)', 'target-arrow-color': 'data(colour)', 'curve-style': 'bezier',
    'control-point-step-size': 12, 'arrow-scale': 0.8 } },
  { selector: 'edge.lost, edge.gained', style: { 'line-style': 'dashed', 'line-dash-pattern': [7, 3] } },
  { selector: '.arc', style: { 'target-arrow-shape': 'triangle' } },
  { selector: 'edge.side', style: { width: 1, opacity: 0.25, 'line-style': 'solid', 'curve-style': 'straight' } },
];

function drawingElements({ graphs, rows, directed }, row, sides, side, drawn) {
  const names = graphs[sides[side]].names;
  const own = side === 0 ? 'lost' : 'gained';
  const ruler = document.createElement('canvas').getContext('2d');
  ruler.font = '12px system-ui, sans-serif';
  const node = (id, colour, position, classes, more) =>
    ({ data: { id: `n${id}`, row: id, label: shortLabel(names[id]), colour, ...more }, position, classes });
  const edge = (from, to, common, more) => {
    const kind = common ? 'common' : own;
    return { data: { source: `n${from}`, target: `n${to}`, colour: kindColours[kind] }, classes: `${kind} ${more}` };
  };
  if (names[row.id] === null) return [];
  const elements = [node(row.id, '#1c2430', { x: 0, y: 0 }, 'centre')];
  drawn.forEach(({ id, arcs, kind }, i) => {
    if (names[id] === null) return;
    const angle = 2 * Math.PI * (i + 0.5) / drawn.length - Math.PI / 2;
    const [x, y] = [Math.cos(angle), Math.sin(angle)];
    const reach = 10 + ruler.measureText(shortLabel(names[id])).width / 2;
    elements.push(node(id, kindColours[kind], { x: radius * x, y: radius * y }, arcs[side] ? '' : 'apart',
      { angle: x < 0 ? angle + Math.PI : angle, dx: reach * x, dy: reach * y }));
    if (arcs[side] & arcOut) elements.push(edge(row.id, id, arcs[1 - side] & arcOut, directed ? 'arc' : ''));
    if (arcs[side] & arcIn) elements.push(edge(id, row.id, arcs[1 - side] & arcIn, 'arc'));
  });

  // The edges among the neighbours, if the page has them all and they are few enough to follow.
  const around = drawn.filter(({ arcs }) => arcs[side]).map(({ id }) => rows[id]);
  if (around.some((each) => !each || each.left_out)) return elements;
  const among = around.flatMap((from) => {
    const [here, there] = [side, 1 - side].map((s) => arcsOf(from, sides[s]));
    return around.filter((to) => to.id > from.id && here.has(to.id)).map((to) => edge(from.id, to.id, there.has(to.id), 'side'));
  });
  return among.length <= mostSideEdges ? [...elements, ...among] : elements;
}

/** Returns the function that shows a row. `choose(id)` is called when the reader picks another. */
function neighbourhoodView(parent, { excerpt, without_edges: withoutEdges }, choose) {
  const { graphs, rows, directed } = excerpt;
  const title = add(parent, 'h2');
  const remark = add(parent, 'p', '', 'hint');
  const sides = [0, 1];
  let row;
  const pictures = add(parent, 'div', '', 'drawings');
  pictures.hidden = Boolean(withoutEdges);
  const canvases = sides.map((side) => {
    const panel = add(pictures, 'div');
    if (graphs.length > 2) {
      const menu = add(panel, 'select');
      menu.setAttribute('aria-label', side ? 'The second graph' : 'The first graph');
      for (const { label } of graphs) add(menu, 'option', label);
      menu.selectedIndex = side;
      menu.addEventListener('change', () => {
        sides[side] = menu.selectedIndex;
        show(row.id);
      });
    } else {
      add(panel, 'h3', `In ${graphs[side].label}`);
    }
    const canvas = add(panel, 'div', '', 'drawing');
    canvas.setAttribute('role', 'img');
    canvas.setAttribute('aria-label', 'The neighbours, which are also listed below');
    return canvas;
  });
  const lists = add(parent, 'div');
  let drawings = [];

  const namesOf = (id) => sides.map((g) => graphs[g].names[id]);
  const pairText = (id) => namesOf(id).map((name) => name ?? '(none)').join(' = ');
  function addRow(to, text, id) {
    if (rows[id]) addButton(to, text, () => choose(id));
    else add(to, 'span', text, 'chip');
  }

  function draw(neighbours) {
    const size = Math.min(mostDrawn, neighbours.length);
    const drawn = Array.from({ length: size }, (_, i) => neighbours[Math.floor(i * neighbours.length / size)]);
    for (const drawing of drawings) drawing.destroy();
    drawings = canvases.map((container, side) => cytoscape({
      container, style: drawingStyle, elements: drawingElements(excerpt, row, sides, side, drawn), layout: { name: 'preset', fit: false },
      userZoomingEnabled: false, userPanningEnabled: false, boxSelectionEnabled: false, autounselectify: true, autoungrabify: true,
    }));
    // One scale for both, so that a pair is in the same place.
    const longest = Math.max(0, ...drawings.flatMap((drawing) => drawing.nodes('[dx]').map((node) => Math.hypot(node.data('dx'), node.data('dy')))));
    for (const drawing of drawings) {
      const centre = () => drawing.viewport({ zoom: drawing.width() / 2 / (radius + 2 * longest + 4), pan: { x: drawing.width() / 2, y: drawing.height() / 2 } });
      centre();
      drawing.on('resize', centre);
      // After the event, since choosing destroys this drawing.
      drawing.on('tap', 'node', ({ target }) => rows[target.data('row')] && setTimeout(choose, 0, target.data('row')));
    }
    const all = neighbours.length + (graphs.length > 2 ? 0 : row.left_out ?? 0);
    if (size < all || row.left_out) remark.append(` The drawing has an even sample of ${count(size)} neighbours.`);
  }

  function list(neighbours) {
    const [first, second] = sides.map((g) => graphs[g].label);
    const meanings = { common: 'in both', lost: `only in ${first}`, gained: `only in ${second}` };
    for (const [kind, meaning] of Object.entries(meanings)) {
      const group = neighbours.filter((neighbour) => neighbour.kind === kind);
      const box = add(lists, 'p', '', `group ${kind}`);
      add(box, 'b', `${count(group.length)} ${kind} neighbour${group.length === 1 ? '' : 's'}, ${meaning}`).style.borderColor = kindColours[kind];
      for (const { id } of group) addRow(box, pairText(id), id);
    }
    if (row.left_out) add(lists, 'p', `This page leaves out ${count(row.left_out)} more neighbours.`, 'hint');
    if (!row.alternatives) return;
    const box = add(lists, 'p', '', 'group alternatives');
    add(box, 'b', row.alternatives.length ? 'Alternatives' : 'No alternative is known');
    for (const [g, id, shared, probability] of row.alternatives) {
      const chance = probability === null ? '' : `probability ${probabilityText(probability)}, `;
      addRow(box, `${graphs[g].names[id]} in ${graphs[g].label} (${chance}${count(shared)} common neighbour${shared === 1 ? '' : 's'})`, id);
    }
  }

  function show(id) {
    row = rows[id];
    title.textContent = pairText(id);
    remark.textContent = row.confidence === undefined ? 'It has no counterpart.' : `Confidence ${probabilityText(row.confidence)}.`;
    lists.replaceChildren();
    if (withoutEdges) {
      remark.append(' This store kept no neighbours. To add them, run its match again with --resume.');
      return;
    }
    const edges = sides.map((g) => `${count(row.edges[g])} in ${graphs[g].label}`).join(' and ');
    remark.append(` ${directed ? 'Arcs' : 'Edges'}: ${edges}${graphs.length > 2 ? '' : `, of which ${count(row.common)} in both`}.`);
    const neighbours = neighboursOf(row, sides, pairText);
    draw(neighbours);
    list(neighbours);
  }
  return (id) => {
    // Of many graphs, show two that have the row.
    for (const [side, menu] of [...pictures.querySelectorAll('select')].entries()) {
      const other = graphs.findIndex((graph, g) => graph.names[id] !== null && g !== sides[1 - side]);
      if (graphs[sides[side]].names[id] !== null || other < 0) continue;
      [sides[side], menu.selectedIndex] = [other, other];
    }
    show(id);
  };
}
