// Which device is fastest, and the counts of each.

function summaryRow(device, index) {
  const count = (value, isBad) => html('td', {class: isBad && value > 0 && 'bad'}, value);
  const mean = device.means[view.reference];
  const tags = Object.entries(device.tags).map((tag) => tag.join('='));
  const facts = [device.device, device.tool, device.started, ...tags].filter(Boolean);
  return [
    html(
        'td', {}, html('strong', {}, deviceName(index)), html('small', {}, facts.join(' · ')),
        device.caveats.map(warning)),
    count(device.passed), count(device.failed, true), count(device.other), count(device.missing),
    html(
        'td', {}, html('strong', {}, mean.value === null ? 'none' : times(mean.value)),
        html('small', {}, `over ${countOf(mean.cases, 'case')}`)),
    count(device.agree), count(device.differ, true)
  ];
}

function summarySection() {
  const titles = [
    'device', 'passed', 'failed', 'other', 'missing', 'speed', 'digests agree', 'digests differ'
  ];
  const choices = devices.map((device, index) => [index, `Reference: ${device.label}`]);
  return [
    heading('Summary', menu('reference', 'Reference', choices)),
    data.fastest && html('p', {class: 'finding'}, data.fastest), data.warnings.map(warning),
    table(titles.map(columnHead), devices.map(summaryRow)),
    note(
        'Speed is the geometric mean of the reference\'s time over the device\'s, in the cases ' +
        'that both timed. Other cases are unverified, unsupported or only planned.')
  ];
}
