// The parts that every section is built from. Text only ever enters as text nodes.

const data = JSON.parse(document.getElementById('data').textContent);

/** An attribute that is a function listens to the event of its name. False leaves a thing out. */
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

function heading(title, ...controls) {
  return html('div', {class: 'bar'}, html('h2', {}, title), controls);
}

function note(text) { return html('p', {}, text); }

function warning(text) { return html('small', {class: 'warning'}, `⚠ ${text}`); }

function columnHead(title) { return html('th', {}, title); }

/** Each cell is told its column's title, which a narrow screen shows beside it. */
function table(heads, rows) {
  const titles = heads.map((head) => head.textContent);
  const body = rows.map((cells) => {
    const row = html('tr', {}, cells);
    [...row.children].forEach((cell, i) => cell.dataset.title = titles[i]);
    return row;
  });
  const head = html('thead', {}, html('tr', {}, heads));
  return html('div', {class: 'scroll'}, html('table', {}, head, html('tbody', {}, body)));
}

/** A case's name over its id, which may break after each slash. */
function caseTitle({name, id}) {
  const parts = id.split('/').map((part, i) => [i > 0 && '/', html('wbr'), part]);
  return name ? [name, html('small', {}, parts)] : parts;
}
