// A table that sorts by any column, and shows its rows a page at a time.

const rowsAtOnce = 100;
const collator = new Intl.Collator('en', { numeric: true });

/**
 * A column has a `title` and a `value(row)`, and may have a `text(row)`, a `bar` for a value from 0
 * to 1, and `first` if the table begins sorted by it. `tie` orders equal rows.
 */
function sortableTable(parent, id, choose, columns, tie) {
  const box = add(parent, 'div', '', 'scroller');
  const table = add(box, 'table');
  table.id = id;
  const head = add(add(table, 'thead'), 'tr');
  const body = add(table, 'tbody');
  const more = addButton(box, 'Show more', () => extend());
  const status = add(parent, 'p', '', 'hint');
  status.setAttribute('role', 'status');
  let [rows, onTop, chosen] = [[], () => false, undefined];
  let order = { column: columns.find((column) => column.first), sign: -1 };

  function extend() {
    for (const row of rows.slice(body.rows.length, body.rows.length + rowsAtOnce)) {
      const line = add(body, 'tr', '', row.id === chosen ? 'chosen' : '');
      line.dataset.id = row.id;
      line.tabIndex = 0;
      line.addEventListener('click', () => choose(row.id));
      line.addEventListener('keydown', ({ key }) => key === 'Enter' && choose(row.id));
      for (const { value, text = value, bar } of columns) {
        const cell = add(line, 'td', text(row) ?? '', bar ? 'bar' : '');
        if (bar) cell.style.setProperty('--share', `${100 * (value(row) ?? 0)}%`);
      }
    }
    more.hidden = body.rows.length >= rows.length;
  }

  function compare(a, b) {
    if (!order.column) return 0;
    const [x, y] = [a, b].map((row) => order.column.value(row) ?? null);
    if (x === null || y === null) return (x === null) - (y === null);
    return order.sign * (typeof x === 'string' ? collator.compare(x, y) : x - y);
  }

  function redraw() {
    rows.sort((a, b) => onTop(b) - onTop(a) || compare(a, b) || tie(a, b));
    columns.forEach((column, i) => {
      head.cells[i].ariaSort = column === order.column ? (order.sign > 0 ? 'ascending' : 'descending') : null;
    });
    body.replaceChildren();
    box.scrollTop = 0;
    extend();
  }

  for (const column of columns) {
    addButton(add(head, 'th'), column.title, () => {
      order = { column, sign: column === order.column ? -order.sign : 1 };
      redraw();
    });
  }
  return {
    /** Rows for which `first` holds come before the others. */
    fill(wanted, first, none) {
      [rows, onTop] = [wanted, first];
      status.textContent = rows.length ? `${count(rows.length)} ${rows.length === 1 ? 'row' : 'rows'}` : none;
      redraw();
    },
    mark(row) {
      chosen = row;
      for (const line of body.rows) line.classList.toggle('chosen', line.dataset.id === String(row));
    },
  };
}
