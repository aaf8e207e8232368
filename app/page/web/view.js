// What the reader has chosen. It is kept in the address, so that it can be shared and Back works.

const view = {};

/** As startPage() was given them. */
const page = {
  parts: {},
  sections: []
};

/** A part's value from its text. What the part does not allow gives its usual value. */
function parsePart(part, text) {
  const {usual, choices} = page.parts[part];
  if (text === null) return usual;
  if (choices) return choices.find((choice) => String(choice) === text) ?? usual;
  if (typeof usual === 'number') return /^\d+$/.test(text) ? Number(text) : usual;
  return text;
}

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const part of Object.keys(page.parts)) view[part] = parsePart(part, given.get(part));
}

function addressOfView() {
  const changed = Object.entries(view).filter(([part, value]) => value !== page.parts[part].usual);
  return `#${new URLSearchParams(changed)}`;
}

/** Sets parts of the view. The keys of one spell of `typing` are one step of Back. */
function change(values, {typing = false} = {}) {
  Object.assign(view, values);
  const record = typing && history.state?.typing ? 'replaceState' : 'pushState';
  history[record]({typing}, '', addressOfView());
  draw();
}

/** A function of some parts of the view, which is worked out again only when they change. */
function derivedFrom(parts, compute) {
  let key;
  let value;
  return () => {
    const now = JSON.stringify(parts.map((part) => view[part]));
    if (now !== key) [key, value] = [now, compute()];
    return value;
  };
}

function innerWidthOf(node) {
  return node.clientWidth - 2 * parseFloat(getComputedStyle(node).paddingLeft);
}

/** Draws the sections whose parts of the view have changed, and keeps the keyboard's place. */
function draw() {
  const focused = document.activeElement.id;
  // All widths are read first: reading one after a change would lay the page out again.
  const widths = page.sections.map(({node}) => innerWidthOf(node));
  page.sections.forEach((section, i) => {
    const key = JSON.stringify([innerWidth, ...section.needs.map((part) => view[part])]);
    if (key === section.drawnFor) return;
    section.drawnFor = key;
    section.node.replaceChildren(fill(new DocumentFragment(), {}, section.draw(widths[i])));
  });
  for (const control of document.querySelectorAll('form [data-part]')) {
    const value = String(view[control.dataset.part]);
    if (control.value !== value) control.value = value;
  }
  if (document.activeElement.id !== focused) {
    document.getElementById(focused)?.focus({preventScroll: true});
  }
}

/** A button, since a link's target would take the view's place in the address. */
function sectionLink({title, node}) {
  const click = () => {
    node.scrollIntoView();
    node.focus({preventScroll: true});
  };
  return html('button', {click}, title);
}

/**
 * `parts` gives each part of the view its {usual, choices}. A section is {node, title, needs,
 * draw}: the parts that it needs, and a function from its width to its children. `layout` holds the
 * nodes.
 */
function startPage(parts, sections, layout) {
  Object.assign(page, {parts, sections});
  readAddress();
  fill(document.querySelector('nav'), {}, sections.filter(({title}) => title).map(sectionLink));
  fill(document.querySelector('main'), {}, layout);
  addEventListener('popstate', () => {
    readAddress();
    draw();
  });
  addEventListener('resize', draw);
  draw();
}

function section(id, title, needs, drawChildren) {
  const node = html('section', {id, tabindex: -1, 'aria-label': title});
  return {node, title, needs, draw: drawChildren};
}
