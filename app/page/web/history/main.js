// The page of a history: its conclusion, its changes, and a chart of each series.

const selections = {
  'that changed': (series) => series.changes.length > 0,
  'that regressed': (series) => series.regressed,
};
const firstPages = {
  page: 0,
  changePage: 0
};

/** Totals first, then what regressed, then what changed. */
const chosenSeries = derivedFrom(['search', 'only'], () => {
  const matches = searchFor(view.search);
  const rank = (series) => 4 * series.total + 2 * series.regressed + (series.changes.length > 0);
  return allSeries.filter((series) => matches(`${series.id}\n${series.name}`))
      .filter((series) => !view.only || selections[view.only](series))
      .sort((a, b) => rank(b) - rank(a));
});

function conclusionSection() {
  const dated = ({label, started}) => started ? `${label} (${started})` : label;
  const setupChange = (run) => warning(
      `At ${runs[run].label} the setup changed to ${runs[run].setup}. Times are not compared ` +
      'across the dotted line.');
  return [
    html('p', {class: data.regressed ? 'finding bad' : 'finding'}, data.conclusion),
    note(`${countOf(runs.length, 'run')}, from ${dated(runs[0])} to ${dated(runs.at(-1))}.`),
    note(`Setup: ${runs[0].setup}`), data.setup_changes.map(setupChange)
  ];
}

function changeRow({series, change}) {
  const time = (us) => us ? duration(us) : 'none';
  const isStanding = series.regressed && isWorse(change);
  return [
    html('td', {}, caseTitle(series)), html('td', {class: isStanding && 'bad'}, change.kind),
    [
      beginning(change), runs[change.previous].label, time(change.before_us), time(change.after_us),
      changeSize(change)
    ].map((content) => html('td', {}, content))
  ];
}

function changesSection() {
  const changes =
      chosenSeries().flatMap((series) => series.changes.map((change) => ({series, change})));
  if (changes.length === 0) return [heading('Changes'), note('No step, drift or new failure.')];
  const {shown, buttons} = paged(changes, 'changePage', 15);
  const titles = ['case', 'change', 'began at', 'after', 'from', 'to', 'time'];
  return [
    heading('Changes', buttons('changes')), table(titles.map(columnHead), shown.map(changeRow))
  ];
}

function timelinesSection(width) {
  const {shown, buttons} = paged(chosenSeries(), 'page', 8);
  return [
    heading('Times', buttons('times')),
    shown.map((series) => [html('h3', {}, caseTitle(series)), timeline(width, series)])
  ];
}

const viewParts = {
  search: {usual: ''},
  only: {usual: '', choices: Object.keys(selections)},
  page: {usual: 0},
  changePage: {usual: 0},
};
const sections = [
  section('conclusion', undefined, [], conclusionSection),
  section('changes', 'Changes', ['search', 'only', 'changePage'], changesSection),
  section('times', 'Times', ['search', 'only', 'page'], timelinesSection),
];
const onlyOptions =
    [['', 'all cases'], ...Object.keys(selections).map((key) => [key, `cases ${key}`])];
const filters = filterBar(
    searchBox('Filter by id or name', firstPages),
    menu('only', 'Cases', onlyOptions, {also: firstPages}));

startPage(viewParts, sections, [sections[0].node, filters, sections[1].node, sections[2].node]);
