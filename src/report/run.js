// The pages of one run, and of the scaling of several.

function overlapFigure({ candidates, candidate_count: total }, parent) {
  let best = 0;
  const record = candidates.map(({ x, y }) => {
    best = Math.max(best, y);
    return { x, y: best };
  });
  const engines = groupBy(candidates, (candidate) => candidate.engine).map(([engine, points], i) =>
    series(engine, points, palette[i % palette.length], { pointRadius: total > 300 ? 1.5 : 4, borderWidth: 0 }));
  const thinned = candidates.length < total ? ' Each point is the best of a run of neighbours.' : '';
  return addFigure({
    parent,
    title: 'Overlap by candidate',
    caption: `${count(total)} in all. One that its engine dropped early has overlap 0.${thinned}`,
    datasets: [...engines, guide('best so far', record, grey, { stepped: 'before' })],
    x: axis('candidate', { min: 0, suggestedMax: 1, ticks: { precision: 0 } }),
    y: axis('common edges', { beginAtZero: true, grace: '5%' }),
  });
}

function alignedFigure({ aligned }) {
  const size = aligned.names_a.length;
  const pair = (i) => `${aligned.names_a[i]} = ${aligned.names_b[i]}`;
  const kinds = [['in both', 3, kindColours.common], ['only in A', 1, kindColours.lost], ['only in B', 2, kindColours.gained]];
  const datasets = kinds.map(([label, kind, colour]) => {
    const edges = aligned.edges.filter((edge) => edge[2] === kind);
    const points = edges.flatMap(([x, y]) => [{ x, y }, { x: y, y: x }]);
    return series(`${label} (${count(edges.length)})`, points, colour,
      { pointStyle: 'rect', pointRadius: Math.min(8, Math.max(1.8, 180 / size)), borderWidth: 0 });
  });
  const side = { min: -1, max: size, grid: { display: false }, ticks: { display: false } };
  return addFigure({
    title: 'The aligned graphs',
    caption: `Both adjacency matrices, laid over each other on ${count(size)} matched pairs around the greatest hub.`,
    datasets,
    x: axis('pair', side),
    y: axis('pair', { ...side, reverse: true }),
    tooltip: ({ x, y }) => `${pair(x)}  and  ${pair(y)}`,
  });
}

function loadFigure({ load }, parent) {
  return addFigure({
    parent,
    title: 'Load of each rank',
    caption: 'Time spent on the candidates that count, summed over all launches.',
    type: 'bar',
    labels: load.map((_, rank) => rank),
    datasets: [series('seconds', load, palette[2], { borderWidth: 0, maxBarThickness: 70 })],
    x: axis('rank', { type: 'category', grid: { display: false } }),
    y: axis('seconds'),
  });
}

pages.run = (data) => {
  if (!data.excerpt) {
    add(document.body, 'h1', 'The search is unfinished', 'unfinished');
    add(document.body, 'p', data.summary);
    return [overlapFigure(data), loadFigure(data)];
  }
  const steps = [...addAnswer(data), alignedFigure(data)];
  const folded = addSearch(data);
  return data.candidates ? [...steps, overlapFigure(data, folded), loadFigure(data, folded)] : steps;
};

pages.scaling = (data) => {
  const runs = data.runs.sort((a, b) => a.ranks - b.ranks);
  const rate = (run) => run.candidates / run.seconds;
  const [first] = runs;
  for (const run of runs) run.efficiency = rate(run) / run.ranks / (rate(first) / first.ranks);
  const strong = runs.every((run) => run.candidates === first.candidates);
  add(document.body, 'h1', `${strong ? 'Strong' : 'Weak'} scaling`);
  const ranks = distinct(runs.map((run) => run.ranks));
  const x = logAxis('ranks', ranks, { min: first.ranks / 1.1, max: ranks[ranks.length - 1] * 1.1 });
  const points = (value) => runs.map((run) => ({ x: run.ranks, y: value(run) }));
  const measured = points(rate);
  const ideal = points((run) => rate(first) * run.ranks / first.ranks);
  const charts = [
    addFigure({
      title: 'Speed',
      caption: 'Of the search, without reading and judging.',
      datasets: [series('measured', measured, palette[0], { showLine: true }), guide('ideal', ideal, grey)],
      x,
      y: spanningAxis('candidates a second', [...measured, ...ideal].map((point) => point.y)),
    }),
    addFigure({
      title: 'Efficiency',
      caption: 'The speed of a rank, relative to the run with the fewest ranks.',
      datasets: [series('measured', points((run) => run.efficiency), palette[0], { showLine: true })],
      x,
      y: axis('efficiency', { min: 0, suggestedMax: 1.1 }),
    }),
  ];
  addTable('Runs', ['store', 'ranks', 'candidates', 'seconds', 'efficiency'], runs.map((run) =>
    [run.store, run.ranks, count(run.candidates), short(run.seconds), run.efficiency.toFixed(2)]), true);
  return charts;
};
