// What the reader has chosen, and the page that follows from it.

const view = {
  reference: firstReference,
  search: '',
  op: null,
  type: null,
  mode: null,
  outcome: null,
  measure: 'gflops',
  sort: null,
  descending: false,
  page: 0,
  digestPage: 0,
  sweep: null,
  roofline: null,
};

const outcomes = {
  'failed somewhere': (row) => row.cells.some(isFailure),
  'untimed somewhere': (row) => row.cells.some((cell) => !cell.us),
  'timed everywhere': (row) => row.cells.every((cell) => cell.us),
  'digests differ': differs,
};

function valuesOf(key) { return [...new Set(cases.map((row) => row[key]))]; }

function isChosen(row, words) {
  row.text ??= [
    row.id, row.name, ...row.tags, ...row.cells.map((cell) => cell.variant)
  ].join('\n').toLowerCase();
  return words.every((word) => row.text.includes(word)) &&
      ['op', 'type', 'mode'].every((key) => view[key] === null || view[key] === row[key]) &&
      (view.outcome === null || outcomes[view.outcome](row));
}

function filters() {
  const filter = (part, any, values) =>
      menu(part, any, [[null, any], ...values.map((value) => [value, value])]);
  return [
    html('input', {
      id: 'search',
      type: 'search',
      placeholder: 'Filter by id, name, tag or variant',
      'aria-label': 'Filter',
      input: (event) => change({search: event.target.value, page: 0, digestPage: 0})
    }),
    filter('op', 'any operation', valuesOf('op')), filter('type', 'any type', valuesOf('type')),
    filter('mode', 'any mode', valuesOf('mode')),
    filter('outcome', 'any outcome', Object.keys(outcomes)),
    menu('measure', 'Measure', Object.entries(measures).map(([key, {title}]) => [key, title])),
    html('output', {id: 'count'})
  ];
}

function draw() {
  const words = view.search.toLowerCase().split(/\s+/);
  const rows = cases.filter((row) => isChosen(row, words));
  const page = paged(sorted(rows), 'page', 20);
  const sections = {
    summary: summarySection(),
    count: [`${rows.length.toLocaleString('en-US')} of ${countOf(cases.length, 'case')}`],
    throughput: throughputSection(page),
    cases: casesSection(page),
    scaling: scalingSection(rows),
    roofline: rooflineSection(rows),
    accuracy: accuracySection(rows),
    digests: digestsSection(rows),
  };
  const focused = document.activeElement.id;
  for (const [id, children] of Object.entries(sections)) {
    document.getElementById(id).replaceChildren(fill(new DocumentFragment(), {}, children));
  }
  document.getElementById(focused)?.focus({preventScroll: true});
}

fill(document.getElementById('filters'), {submit: (event) => event.preventDefault()}, filters());
draw();
