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
const count = {
  node: html('output', {id: 'count'}),
  needs: filterParts,
  draw: caseCount
};
const filtered = [
  section('throughput', 'Throughput', [...orderParts, 'page'], throughputSection),
  section('cases', 'Cases', [...orderParts, 'page'], casesSection),
  section('scaling', 'Scaling', [...filterParts, 'measure', 'reference', 'sweep'], scalingSection),
  section('roofline', 'Roofline', [...filterParts, 'roofline'], rooflineSection),
  section('limits', undefined, [...filterParts, 'roofline', 'limitPage'], limitsSection),
  section('accuracy', 'Accuracy', filterParts, accuracySection),
  section('digests', 'Digests', [...filterParts, 'digestPage'], digestsSection),
];

startPage(
    viewParts, [summary, count, ...filtered],
    [summary.node, filterBar(filterControls(), count.node), filtered.map(({node}) => node)]);
