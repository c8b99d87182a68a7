// The page of a study: phase diagrams, success curves and scaling curves.

const mostFigures = 48;  // Of each kind. A browser slows down on more, and the table has every cell.

const rateText = (cell) =>
  `${cell.successes} of ${cell.trials} (${cell.low.toFixed(2)} to ${cell.high.toFixed(2)})`;

/** From nearly white at rate 0 to blue at rate 1. */
const rateColour = (rate) => `rgb(${[[244, 62], [246, 146], [248, 204]]
  .map(([none, all]) => Math.round(none + rate * (all - none))).join()})`;

/** The borders between sorted values, halfway on the given scale. */
function borders(values, forward, back, lone) {
  const at = values.map(forward);
  const gap = (i) => (at.length > 1 ? at[i + 1] - at[i] : lone);
  const inner = at.slice(1).map((value, i) => (at[i] + value) / 2);
  return [at[0] - gap(0) / 2, ...inner, at[at.length - 1] + gap(at.length - 2) / 2].map(back);
}

/** A plugin that paints each cell as a tile under the lines. */
function tiles(cells, across, xs, ys, xBorders, yBorders) {
  return {
    id: 'tiles',
    beforeDatasetsDraw({ ctx, scales: { x, y } }) {
      ctx.save();
      Object.assign(ctx, { textAlign: 'center', textBaseline: 'middle', font: '11px sans-serif' });
      for (const cell of cells) {
        const [left, right] = [0, 1].map((k) => x.getPixelForValue(xBorders[xs.indexOf(cell[across]) + k]));
        const [bottom, top] = [0, 1].map((k) => y.getPixelForValue(yBorders[ys.indexOf(cell.rho) + k]));
        ctx.fillStyle = rateColour(cell.rate);
        ctx.fillRect(left + 0.5, top + 0.5, right - left - 1, bottom - top - 1);
        if (right - left < 40 || bottom - top < 13) continue;
        ctx.fillStyle = '#1c2430';
        ctx.fillText(`${cell.successes}/${cell.trials}`, (left + right) / 2, (top + bottom) / 2);
      }
      ctx.restore();
    },
  };
}

const sortedValues = (cells, key) => distinct(cells.map((cell) => cell[key])).sort((a, b) => a - b);

function phaseFigure(name, cells, across, data) {
  const xs = sortedValues(cells, across);
  const ys = sortedValues(cells, 'rho');
  const xBorders = borders(xs, Math.log, Math.exp, 1);
  const yBorders = borders(ys, Number, Number, 0.1);
  const [left, right] = [xBorders[0], xBorders[xs.length]];
  const limits = xs.map((x) => cells.find((cell) => cell[across] === x).limit);
  const ends = xs.length > 1 ? xs.map((x, i) => ({ x, y: limits[i] })) : [left, right].map((x) => ({ x, y: limits[0] }));
  return addFigure({
    title: `Phase diagram: ${name}`,
    caption: `Trials with an accuracy of at least ${data.success}. Below the Otter line, counting trees fails. ` +
      'Below the information limit, Erdős–Rényi graphs say too little to match nearly all vertices.',
    wide: true,
    datasets: [
      guide('Otter line', [left, right].map((x) => ({ x, y: data.otter_line })), palette[1]),
      guide('information limit', ends, '#000', { borderDash: [] }),
      series('', cells.map((cell) => ({ x: cell[across], y: cell.rho, cell })), 'transparent', { pointHitRadius: 12 }),
    ],
    x: logAxis(across === 'n' ? 'vertices' : 'mean degree', xs, { min: left, max: right, grid: { display: false } }),
    y: axis('edge correlation ρ', {
      min: Math.min(yBorders[0], data.otter_line - 0.02, ...limits.map((limit) => limit - 0.02)),
      max: Math.max(yBorders[ys.length], data.otter_line + 0.02, ...limits.map((limit) => limit + 0.02)),
      grid: { display: false },
      ticks: { includeBounds: false },
    }),
    tooltip: ({ cell }) => cell && `${across} ${cell[across]}, ρ ${cell.rho}: ${rateText(cell)}`,
    plugins: [tiles(cells, across, xs, ys, xBorders, yBorders)],
  });
}

function successFigure(name, cells, across) {
  const datasets = groupBy(cells, (cell) => `${across} ${cell[across]}`).flatMap(([label, line], i) => {
    const colour = palette[i % palette.length];
    const points = (key) => line.map((cell) => ({ x: cell.rho, y: cell[key], cell: key === 'rate' && cell }));
    const band = { borderWidth: 0, backgroundColor: `${colour}14` };
    return [
      series(label, points('rate'), colour, { showLine: true }),
      guide('', points('low'), colour, band),
      guide('', points('high'), colour, { ...band, fill: '-1' }),
    ];
  });
  return addFigure({
    title: `Success rate: ${name}`,
    caption: 'The bands are 95% Wilson intervals.',
    datasets,
    x: axis('edge correlation ρ'),
    y: axis('success rate', { min: 0, max: 1 }),
    tooltip: ({ cell }) => cell && rateText(cell),
  });
}

function timeFigure(name, cells, across) {
  const xs = sortedValues(cells, across);
  const lines = groupBy([...cells].sort((a, b) => a.rho - b.rho), (cell) => cell.rho);
  const datasets = lines.map(([rho, line], i) => series(`ρ ${rho}`,
    line.map((cell) => ({ x: cell[across], y: cell.seconds })),
    `hsl(${20 + 230 * i / Math.max(1, lines.length - 1)}, 70%, 42%)`, { showLine: true }));
  return addFigure({
    title: `Scaling: ${name}`,
    caption: 'The median time of a match. A failure spends its whole budget.',
    datasets,
    x: logAxis(across === 'n' ? 'vertices' : 'mean degree', xs, { min: xs[0] / 1.1, max: xs[xs.length - 1] * 1.1 }),
    y: spanningAxis('seconds', cells.map((cell) => cell.seconds)),
  });
}

function thresholdFigure(data) {
  const xs = sortedValues(data.thresholds, 'n');
  const [left, right] = [xs[0] / 1.3, xs[xs.length - 1] * 1.3];
  // Where the degree follows n, all sizes are one line.
  const oneLine = new Set(data.thresholds.map((row) => row.degree)).size === xs.length;
  const nameOf = (row) => `${row.model}, engine ${row.engine}${oneLine ? '' : `, degree ${row.degree}`}`;
  const datasets = groupBy(data.thresholds, nameOf).flatMap(([label, line], i) => {
    const colour = palette[2 * i % palette.length];
    const points = (key) => line.map((row) => ({ x: row.n, y: row[key], row: key === 'rho' && row }));
    const band = { borderWidth: 0, backgroundColor: `${colour}22` };
    return [
      series(label, points('rho'), colour, { showLine: true }),
      guide('', points('low'), colour, band),
      guide('', points('high'), colour, { ...band, fill: '-1' }),
      series(i === 0 ? 'lowest solved' : '', points('least').filter(({ y }) => y < 1), '#000', { pointStyle: 'crossRot', pointRadius: 5 }),
    ];
  });
  return addFigure({
    title: 'Threshold against size',
    caption: `The correlation at which half of the trials reach an accuracy of ${data.success}, with its 95% interval.`,
    wide: true,
    datasets: [...datasets, guide('Otter line', [left, right].map((x) => ({ x, y: data.otter_line })), palette[1])],
    x: logAxis('vertices', xs, { min: left, max: right }),
    y: axis('edge correlation ρ'),
    tooltip: ({ row }) => row && `degree ${row.degree}: ρ ${row.rho} (${row.low} to ${row.high}), from ${row.trials} trials`,
  });
}

pages.study = (data) => {
  const trials = data.cells.reduce((sum, cell) => sum + cell.trials, 0);
  add(document.body, 'h1', 'Study');
  add(document.body, 'p', `${count(trials)} trials in ${count(data.cells.length)} cells.`);
  const cells = data.cells.filter((cell) => cell.degree > 0);  // The axes are logarithmic.
  const [sizes, degrees] = ['n', 'degree'].map((key) => sortedValues(cells, key).length);
  const panels = (across, figure) => {
    const fixed = across === 'n' ? 'degree' : 'n';
    return groupBy(cells, (cell) => `model ${cell.model}, engine ${cell.engine}, ${fixed} = ${cell[fixed]}`)
      .slice(0, mostFigures).map(([name, panel]) => figure(name, panel, across, data));
  };
  const across = sizes > degrees ? 'n' : 'degree';
  // A search for thresholds tries other correlations in each cell, so it fills no grid.
  const isGrid = 2 * cells.length > sortedValues(cells, 'rho').length * data.thresholds.length;
  const charts = [
    ...(isGrid ? panels(across, phaseFigure) : []),
    ...(data.thresholds.length > 0 && (sizes > 1 || !isGrid) ? [thresholdFigure(data)] : []),
    ...panels(across, successFigure),
    ...panels(sizes > 1 ? 'n' : 'degree', timeFigure),
  ];
  addTable('Cells', ['model', 'engine', 'n', 'degree', 'ρ', 'successes (95% interval)', 'mean accuracy', 'median seconds'],
    data.cells.map((cell) => [cell.model, cell.engine, count(cell.n), cell.degree, cell.rho, rateText(cell),
      cell.accuracy.toFixed(3), short(cell.seconds)]));
  return charts;
};
