// The answer of a match or an alignment: the verdict, and the rows to explore.

const mostPairsNamed = 200;

const verdictWords = {
  matched: ['The graphs match', 'They are views of one network.'],
  partial: ['The graphs match in part', 'Some of the match is real. Rely only on the rows with a high confidence.'],
  'no-match': ['No match was found',
    'Unrelated graphs could agree as well, or many different matches do. The rows below are only the best guess, so do not rely on them.'],
};

/** The summary's lines as [label, text]. A line without a label continues the one above. */
function summaryLines(summary) {
  const lines = [];
  for (const line of summary.split('\n')) {
    const [, label, text] = line.match(/^(\S*)\s*(.*)$/s);
    if (!label && lines.length) lines.at(-1)[1] += text && `\n${text}`;
    else if (label) lines.push([label, text]);
  }
  return lines;
}

function addVerdict({ verdict, summary, report, excerpt }, find) {
  const [title, meaning] = verdictWords[verdict];
  const header = add(document.body, 'header');
  add(add(header, 'h1', `${title} `, verdict), 'span', verdict, 'badge');
  const expected = report.expected_right === undefined ? '' : `, and about ${count(Math.round(report.expected_right))} should be right`;
  add(header, 'p', `${meaning} ${count(excerpt.paired)} vertices are paired${expected}.`, 'lead');

  const warn = (text) => add(header, 'p', text, 'warning');
  if (report.rival) {
    const { rows, check, probability } = report.rival;
    const chance = probability === undefined ? '' : ` and has a chance of ${Math.round(100 * probability)}%`;
    const box = warn(`A rival match, such as a mirror image, fits about as well. It differs in ${count(rows)} rows${chance}. ` +
      'To decide, give the true partner of this vertex as a seed: ');
    addButton(box, check, () => find(check));
  }
  for (const [pairs, what] of [[report.doubtful_seeds, 'Doubtful seeds'], [report.doubtful_names, 'Shared names']]) {
    if (!pairs?.length) continue;
    const box = warn(`${what}, which the edges contradict: `);
    for (const [a, b] of pairs.slice(0, mostPairsNamed)) addButton(box, a === b ? a : `${a} = ${b}`, () => find(a));
    if (pairs.length > mostPairsNamed) box.append(`and ${count(pairs.length - mostPairsNamed)} more.`);
  }

  const said = ['verdict', 'search', 'seeds', ...(report.rival ? ['rival'] : [])];
  const facts = add(header, 'dl');
  for (const [label, text] of summaryLines(summary)) {
    if (said.includes(label)) continue;
    add(facts, 'dt', label);
    add(facts, 'dd', text);
  }
}

const comparable = (text) => text.normalize('NFC').toLowerCase();
const probabilityText = (value) => (typeof value === 'number' ? value.toFixed(3) : '');

function addNumberField(parent, text, id, value) {
  const field = add(add(parent, 'label', text), 'input');
  return Object.assign(field, { id, type: 'number', min: 0, max: 1, step: 0.05, value });
}

function addExplorer(data) {
  const { graphs, rows, paired, alone } = data.excerpt;
  rows.forEach((row, id) => {
    row.id = id;
    row.names = graphs.map((graph) => graph.names[id]);
    row.keys = row.names.filter((name) => name !== null).map(comparable);
  });
  const explorer = add(document.body, 'main', '', graphs.length > 2 ? 'many' : '');
  const lists = add(explorer, 'section', '', 'lists');
  add(lists, 'h2', 'Who is who');
  const whole = rows.length === paired + alone;
  if (!whole) {
    add(lists, 'p', `This page holds ${count(rows.length)} of the ${count(paired + alone)} rows: the least sure, the best connected, ` +
      'an even sample, and those that the summary names. The table that corrmatch wrote has them all.', 'hint').id = 'part';
  }
  const controls = add(lists, 'div', '', 'controls');
  const search = Object.assign(add(controls, 'input'), { id: 'search', type: 'search', placeholder: 'Search for a name' });
  search.setAttribute('aria-label', search.placeholder);
  const least = addNumberField(controls, 'confidence from ', 'least', 0);
  const most = addNumberField(controls, 'to ', 'most', 1);

  const detail = add(explorer, 'section', '', 'detail');
  const show = neighbourhoodView(detail, data, (id) => choose(id));
  const pick = (id) => {
    choose(id);
    if (detail.getBoundingClientRect().top > innerHeight / 2) detail.scrollIntoView();
  };
  const allEdges = (row) => Math.max(...row.edges);
  const pairs = sortableTable(lists, 'pairs', pick, [
    ...graphs.map(({ label }, g) => ({ title: label, value: (row) => row.names[g] })),
    { title: 'confidence', value: (row) => row.confidence, text: (row) => probabilityText(row.confidence), bar: true, first: true },
    ...data.without_edges ? [] : [
      { title: 'common edges', value: (row) => row.common, text: (row) => `${count(row.common)} of ${count(allEdges(row))}` }],
  ], (a, b) => b.common - a.common);

  // Every vertex of the smaller graph has a row, even one that the other graph probably lacks.
  const lacking = rows.flatMap((row) => graphs.flatMap(({ label }, g) => {
    const absent = row.absent?.[g] ?? undefined;
    const lacks = row.names[g] !== null && (row.confidence === undefined || absent >= 0.5);
    return lacks ? [{ id: row.id, label, name: row.names[g], keys: [comparable(row.names[g])], absent, edges: row.edges[g] }] : [];
  }));
  add(lists, 'h2', 'No counterpart');
  const lone = lacking.length && sortableTable(lists, 'lone', pick, [
    { title: 'graph', value: (row) => row.label },
    { title: 'name', value: (row) => row.name },
    ...lacking.every((row) => row.absent === undefined) ? [] : [
      { title: 'chance of none', value: (row) => row.absent, text: (row) => probabilityText(row.absent), bar: true, first: true }],
    { title: 'edges', value: (row) => row.edges },
  ], (a, b) => b.edges - a.edges);
  if (!lone) add(lists, 'p', data.without_edges ? 'This store does not say.' : 'Every vertex has a counterpart.', 'hint');

  function choose(id) {
    show(id);
    pairs.mark(id);
    if (lone) lone.mark(id);
  }
  const isPair = (row) => row.confidence !== undefined;
  function filter() {
    const wanted = comparable(search.value.trim());
    const named = (row) => row.keys.some((key) => key.includes(wanted));
    const exact = (row) => row.keys.includes(wanted);
    const inRange = (row) => !(row.confidence < least.valueAsNumber || row.confidence > most.valueAsNumber);
    const none = whole ? 'No row fits.' : 'No row fits, in the part that this page holds.';
    pairs.fill(rows.filter((row) => isPair(row) && named(row) && inRange(row)), exact, none);
    if (lone) lone.fill(lacking.filter(named), exact, none);
  }
  const rowNamed = (name) => (name === null ? undefined
    : rows.find((row) => row.names[0] === name) ?? rows.find((row) => row.names.includes(name)));
  function find(name) {
    [search.value, least.value, most.value] = [name, 0, 1];
    filter();
    const row = rowNamed(name);
    if (row) choose(row.id);
  }
  controls.addEventListener('input', filter);
  search.addEventListener('keydown', ({ key }) => key === 'Enter' && lists.querySelector('tbody tr')?.click());
  filter();

  // At first, the row that a link such as #row=Marius names, or else the one with the most to show that still fits in a drawing.
  const appeal = (row) => (isPair(row) ? 1 + (allEdges(row) <= mostDrawn / 2 ? row.common : 0) : 0);
  function begin() {
    const linked = new URLSearchParams(location.hash.slice(1)).get('row');
    const row = rowNamed(linked) ?? rows.reduce((best, each) => (appeal(each) > appeal(best) ? each : best), rows[0]);
    if (row) choose(row.id);
  }
  return { find, begin, explorer };
}

/** Returns the steps that draw, which wait until the page is laid out. */
function addAnswer(data) {
  document.body.className = 'answer';
  addVerdict(data, (name) => {
    find(name);
    explorer.scrollIntoView();
  });
  const { find, begin, explorer } = addExplorer(data);
  const width = 1 / data.excerpt.confidences.length;
  return [begin, addFigure({
    title: 'Confidence',
    caption: 'All rows, by the probability that they are right.',
    type: 'bar',
    labels: data.excerpt.confidences.map((_, i) => `${(i * width).toFixed(2)}–${((i + 1) * width).toFixed(2)}`),
    datasets: [series('rows', data.excerpt.confidences, palette[0], { borderWidth: 0 })],
    x: axis('confidence', { type: 'category', grid: { display: false } }),
    y: axis('rows', { ticks: { precision: 0 } }),
  })];
}

function addSearch(data) {
  const folded = add(document.body, 'details');
  add(folded, 'summary', 'The search');
  for (const [label, text] of summaryLines(data.summary)) {
    if (label === 'search') add(folded, 'p', text);
  }
  return folded;
}

pages.alignment = (data) => {
  const steps = addAnswer(data);
  addSearch(data);
  return steps;
};
