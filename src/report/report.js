// What all pages of the report share. Text from the data is only ever set as text, never as HTML.
'use strict';

// Okabe and Ito's palette, which colour-blind readers can tell apart.
const palette = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#000000'];
const grey = '#8a94a1';
const pages = {};

function add(parent, tag, text = '', className = '') {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  if (className) element.className = className;
  return element;
}

function addButton(parent, text, action) {
  const button = add(parent, 'button', text);
  button.type = 'button';
  button.addEventListener('click', action);
  return button;
}

const count = (value) => value.toLocaleString('en-US');
const short = (value) => count(Number(value.toPrecision(3)));
const distinct = (values) => [...new Set(values)];
const axis = (text, more = {}) => ({ type: 'linear', title: { display: true, text }, ...more });

/** A logarithmic axis with ticks at these values. */
function logAxis(text, values, more = {}) {
  return axis(text, {
    type: 'logarithmic',
    afterBuildTicks: (scale) => { scale.ticks = values.map((value) => ({ value })); },
    ticks: { callback: count },
    ...more,
  });
}

/** A logarithmic axis around these values, with ticks at 1, 2 and 5 times the powers of ten. */
function spanningAxis(text, values) {
  const positive = values.filter((value) => value > 0);
  const min = positive.reduce((a, b) => Math.min(a, b), Infinity) / 1.3;
  const max = positive.reduce((a, b) => Math.max(a, b), 0) * 1.3;
  const ticks = [];
  for (let power = -6; power < 12; ++power) {
    for (const digit of max / min > 1000 ? [1] : [1, 2, 5]) ticks.push(Number(`${digit}e${power}`));
  }
  return logAxis(text, ticks.filter((tick) => tick >= min && tick <= max), {
    min, max, ticks: { callback: (value) => value.toLocaleString('en-US', { maximumFractionDigits: 6 }) },
  });
}

function series(label, data, colour, more = {}) {
  return { label, data, borderColor: colour, backgroundColor: colour, borderWidth: 2, ...more };
}
const guide = (label, data, colour, more = {}) =>
  series(label, data, colour, { showLine: true, pointRadius: 0, borderDash: [7, 4], ...more });

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return [...groups];
}

/** Plain swatches, and none for a series without a label. */
const legendLabels = {
  boxWidth: 18,
  boxHeight: 6,
  filter: (item) => item.text,
  generateLabels: (chart) =>
    Chart.defaults.plugins.legend.labels.generateLabels(chart).map((item) => ({ ...item, lineWidth: 0 })),
};

function addFigure({ title, caption, type = 'scatter', labels, datasets, x, y, tooltip, plugins, wide, parent = document.body }) {
  const figures = parent.querySelector(':scope > .figures') ?? add(parent, 'div', '', 'figures');
  const figure = add(figures, 'figure', '', wide ? 'wide' : '');
  figure.id = `figure-${document.querySelectorAll('figure').length}`;
  add(figure, 'h2', title);
  const canvas = add(add(figure, 'div', '', 'plot'), 'canvas');
  canvas.setAttribute('role', 'img');
  canvas.setAttribute('aria-label', title);
  add(figure, 'figcaption', caption);
  return () => new Chart(canvas, {
    type,
    data: { labels, datasets },
    plugins,
    options: {
      animation: false,
      maintainAspectRatio: false,
      scales: { x, y },
      plugins: {
        legend: { display: datasets.length > 1, labels: legendLabels },
        tooltip: tooltip ? { filter: (item) => tooltip(item.raw), callbacks: { label: (item) => tooltip(item.raw) } } : {},
      },
    },
  });
}

function addTable(title, header, rows, open = false) {
  const details = add(document.body, 'details');
  details.open = open;
  add(details, 'summary', title);
  const table = add(details, 'table');
  [header, ...rows].forEach((row, index) => {
    const line = add(table, 'tr');
    for (const value of row) add(line, index === 0 ? 'th' : 'td', value);
  });
}

document.addEventListener('DOMContentLoaded', () => {
  const data = JSON.parse(document.getElementById('data').textContent);
  // The page is laid out first, so that each chart is drawn once, at its final size.
  const charts = pages[data.kind](data);
  if (data.settings) addTable('Settings', ['name', 'value'], Object.entries(data.settings));
  add(document.body, 'footer', `corrmatch ${data.version}${data.stores ? `, from ${data.stores.join(', ')}` : ''}`);
  for (const draw of charts) draw();
  document.body.dataset.charts = document.querySelectorAll('figure').length;
});
