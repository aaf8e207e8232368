// The filter bar, and the cases that it leaves.

const outcomes = {
  'failed somewhere': (row) => row.cells.some(isFailure),
  'untimed somewhere': (row) => row.cells.some((cell) => !cell.us),
  'timed everywhere': (row) => row.cells.every((cell) => cell.us),
  'not timed alike': (row) => row.warnings.length > 0,
  'digests differ': digestsDiffer,
};

/** The menus that filter: for each part of the view, the text of no choice, and the choices. */
const filterMenus = {
  op: ['any operation', distinctValues('op')],
  type: ['any type', distinctValues('type').filter(Boolean)],
  mode: ['any mode', distinctValues('mode')],
  outcome: ['any outcome', Object.keys(outcomes)],
};
const filterParts = ['search', ...Object.keys(filterMenus)];
const firstPages = {
  page: 0,
  limitPage: 0,
  digestPage: 0
};

/** Most products have f32 sums and outputs, which must not make them all match "f32". */
function isSearched([key, value]) {
  return typeof value !== 'boolean' && !/^(dtype_|accumulate)/.test(key);
}

/** An id leaves out the fields that are at their defaults, so those are added. */
function searchedText(row) {
  const fields = Object.entries(row.fields).filter(isSearched).map((field) => field.join('='));
  const variants = new Set(row.cells.map((cell) => cell.variant));
  return [row.id, row.name, row.type, ...row.tags, ...variants, ...fields].join('\n');
}

for (const row of cases) row.text = searchedText(row);

const chosenRows = derivedFrom(filterParts, () => {
  const matches = searchFor(view.search);
  const keys = ['op', 'type', 'mode'].filter((key) => view[key]);
  return cases.filter(
      (row) => keys.every((key) => view[key] === row[key]) &&
          (!view.outcome || outcomes[view.outcome](row)) && matches(row.text));
});

function caseCount() {
  return [`${wholeNumbers.format(chosenRows().length)} of ${countOf(cases.length, 'case')}`];
}

function filterControls() {
  const filters = Object.entries(filterMenus).map(([part, [any, values]]) => {
    const options = [['', any], ...values.map((value) => [value, value])];
    return menu(part, part, options, {also: firstPages});
  });
  return [
    searchBox('Filter by id, field, name, tag or variant', firstPages), filters,
    menu('measure', 'Measure', Object.entries(measures).map(([key, {title}]) => [key, title]))
  ];
}
