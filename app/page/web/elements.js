// The data, and the parts that every section is built from. Text only ever enters as text nodes.

const {devices, cases, reference: firstReference} =
    JSON.parse(document.getElementById('data').textContent);

/** An attribute that is a function listens to the event of its name. */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') {
      node.addEventListener(name, value);
    } else if (value !== undefined && value !== false) {
      node.setAttribute(name, value);
    }
  }
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) node.append(child);
  }
  return node;
}

function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

function figure(value) {
  if (value !== 0 && value < 1e-4) return value.toExponential(1);
  const digits = value < 100 ? {minimumSignificantDigits: 3, maximumSignificantDigits: 3} :
                               {maximumFractionDigits: 0};
  return value.toLocaleString('en-US', digits);
}

function duration(us) {
  if (us >= 1e6) return `${figure(us / 1e6)} s`;
  return us >= 1e3 ? `${figure(us / 1e3)} ms` : `${figure(us)} µs`;
}

function countOf(count, noun) {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

function isFailure(cell) { return cell.status === 'failed' || cell.status === 'error'; }

function differs(row) { return row.cells.some((cell) => cell.bits === 'differ'); }

/** Sets a part of the view and draws the page again. */
function change(values) {
  Object.assign(view, values);
  draw();
}

/** A menu for one part of the view. `options` are pairs of a value and its text. */
function menu(part, label, options, chosen = view[part]) {
  const onChange = (event) => change({[part]: options[event.target.selectedIndex][0]});
  return html(
      'select', {id: `choose-${part}`, 'aria-label': label, change: onChange},
      options.map(([value, text]) => html('option', {selected: value === chosen}, text)));
}

/** The rows of the page that a part of the view names, and the buttons that turn it. */
function paged(rows, part, size) {
  const last = Math.max(0, Math.ceil(rows.length / size) - 1);
  const page = view[part] = Math.min(view[part], last);
  const shown = rows.slice(page * size, (page + 1) * size);
  const turn = (id, text, to) =>
      html('button', {id, disabled: to < 0 || to > last, click: () => change({[part]: to})}, text);
  const place = `${page * size + 1} to ${page * size + shown.length} of ${rows.length}`;
  const buttons = (owner) => last > 0 && [
    turn(`${owner}-back`, 'Previous', page - 1), html('span', {}, place),
    turn(`${owner}-next`, 'Next', page + 1)
  ];
  return {shown, buttons};
}

function heading(title, ...controls) {
  return html('div', {class: 'bar'}, html('h2', {}, title), controls);
}

function note(text) { return html('p', {}, text); }

function table(heads, rows) {
  const body = html('tbody', {}, rows.map((cells) => html('tr', {}, cells)));
  return html(
      'div', {class: 'scroll'}, html('table', {}, html('thead', {}, html('tr', {}, heads)), body));
}

function caseTitle(row) {
  const id = row.id.split('/').map((part, i) => [i > 0 && '/', html('wbr'), part]);
  return row.name ? [row.name, html('small', {}, id)] : id;
}

/** Why a device has no value for a case. */
function statusCell(cell) {
  const failed = isFailure(cell);
  return html(
      'td', {class: failed ? 'bad' : 'absent', title: cell.message}, failed && '✗ ', cell.status);
}
