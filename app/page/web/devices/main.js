// The page of devices: what can be chosen, and which section depends on what.

const viewParts = {
  reference: {usual: data.reference, choices: deviceIndices},
  search: {usual: ''},
  ...Object.fromEntries(
      Object.entries(filterMenus).map(([part, [, choices]]) => [part, {usual: '', choices}])),
  measure: {usual: 'gflops', choices: Object.keys(measures)},
  sort: {usual: '', choices: ['case', 'relative', ...deviceIndices]},
  descending: {usual: false, choices: [true]},
  page: {usual: 0},
  sweep: {usual: ''},
  roofline: {usual: devicesWithPeaks[0], choices: devicesWithPeaks},
  limitPage: {usual: 0},
  digestPage: {usual: 0},
};

const summary = section('summary', 'Summary', ['reference'], summarySection);
const totals = data.totals.length > 0 ? [section('totals', 'Models', [], totalsSection)] : [];
const count = {
  node: html('output', {id: 'count'}),
  needs: choiceParts,
  draw: caseCount
};
const ofCases = (id, title, needs, drawChildren) =>
    filteredSection(id, title, [...choiceParts, ...needs], chosenRows, drawChildren);
const filtered = [
  ofCases('throughput', 'Throughput', [...orderParts, 'page'], throughputSection),
  ofCases('cases', 'Cases', [...orderParts, 'page'], casesSection),
  ofCases('scaling', 'Scaling', ['sweep'], scalingSection),
  ofCases('roofline', 'Roofline', ['roofline'], rooflineSection),
  ofCases('limits', undefined, ['roofline', 'limitPage'], limitsSection),
  ofCases('accuracy', 'Accuracy', [], accuracySection),
  ofCases('digests', 'Digests', ['digestPage'], digestsSection),
];

const nodesOf = (sections) => sections.map(({node}) => node);
startPage(
    viewParts, [summary, ...totals, count, ...filtered],
    [summary.node, nodesOf(totals), filterBar(filterControls(), count.node), nodesOf(filtered)]);
