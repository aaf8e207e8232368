// The summary, and the speed of each case as a chart and as a table.

function rate(amount, cell) { return amount > 0 && cell.us ? amount / cell.us / 1e3 : undefined; }

function speedup(row, cell) { return row.cells[view.reference].us / cell.us || undefined; }

const times = (value) => `${figure(value)}×`;

/** What a result can be shown as. `of` is undefined where there is no such value. */
const measures = {
  gflops: {title: 'GFLOP/s', of: (row, cell) => rate(row.flops, cell), text: figure},
  gbps: {title: 'GB/s', of: (row, cell) => rate(row.bytes, cell), text: figure},
  time: {title: 'time in µs', of: (row, cell) => cell.us, text: duration},
  speed: {title: 'speed against the reference', of: speedup, text: times},
};

function describe(row, device) {
  const cell = row.cells[device];
  const parts = [cell.variant, cell.status, cell.us && duration(cell.us)];
  if (rate(row.flops, cell)) parts.push(`${figure(rate(row.flops, cell))} GFLOP/s`);
  return `${row.id}\n${devices[device].label}: ${parts.filter(Boolean).join(', ')}`;
}

function summarySection() {
  const count = (value, bad) => html('td', {class: bad && value > 0 && 'bad'}, value);
  const rows = devices.map((device, index) => {
    const mean = device.means[view.reference];
    const tags = Object.entries(device.tags).map(([key, value]) => `${key}=${value}`);
    const facts = [device.device, device.tool, device.started, ...tags].filter(Boolean);
    return [
      html(
          'td', {}, html('strong', {}, deviceName(index)), html('small', {}, facts.join(' · ')),
          device.caveats.map((caveat) => html('small', {}, `⚠ ${caveat}`))),
      count(device.passed), count(device.failed, true), count(device.other), count(device.missing),
      html(
          'td', {}, html('strong', {}, mean.value === null ? 'none' : times(mean.value)),
          html('small', {}, `over ${countOf(mean.cases, 'case')}`)),
      count(device.agree), count(device.differ, true)
    ];
  });
  const titles = [
    'device', 'passed', 'failed', 'other', 'missing', 'speed', 'digests agree', 'digests differ'
  ];
  const choices = devices.map((device, index) => [index, `Reference: ${device.label}`]);
  return [
    heading('Summary', menu('reference', 'Reference', choices)),
    note(
        'Speed is the geometric mean of the reference\'s time over the device\'s, in the cases ' +
        'that both timed. Other cases are unverified, unsupported or only planned.'),
    table(titles.map((title) => html('th', {}, title)), rows)
  ];
}

/** Rows without a value come last in either direction. */
function sorted(rows) {
  const {sort, descending} = view;
  const sign = descending ? -1 : 1;
  if (sort === null) return rows;
  if (sort === 'case') {
    const {compare} = new Intl.Collator('en', {numeric: true});
    return [...rows].sort((a, b) => sign * compare(a.name + a.id, b.name + b.id));
  }
  const key = (row) => sign * measures[view.measure].of(row, row.cells[sort]) || Number.MAX_VALUE;
  return [...rows].sort((a, b) => key(a) - key(b));
}

function sortingHead(column, title) {
  const current = view.sort === column;
  const descending = current ? !view.descending : column !== 'case';
  const click = () => change({sort: column, descending, page: 0});
  return html(
      'th', {'aria-sort': current && (view.descending ? 'descending' : 'ascending')},
      html('button', {id: `sort-${column}`, click}, title));
}

function caseCell(row) {
  const messages = row.cells.map(
      (cell, device) => cell.message && [deviceName(device), html('pre', {}, cell.message)]);
  if (!messages.some(Boolean)) return html('td', {}, caseTitle(row));
  return html('td', {}, html('details', {}, html('summary', {}, caseTitle(row)), messages));
}

function valueCell(row, cell, device) {
  if (!cell.us) return statusCell(cell);
  const measure = measures[view.measure];
  const value = measure.of(row, cell);
  const relative = device !== view.reference && view.measure !== 'speed' && speedup(row, cell);
  const asides = [relative && times(relative), cell.status !== 'passed' && cell.status];
  return html(
      'td', {title: describe(row, device)}, value ? measure.text(value) : '–',
      html('small', {}, asides.filter(Boolean).join(', ')));
}

function casesSection({shown, buttons}) {
  const heads = devices.map((_, device) => sortingHead(device, deviceName(device)));
  const rows = shown.map((row) => [caseCell(row), row.cells.map((c, i) => valueCell(row, c, i))]);
  return [
    heading(`Cases: ${measures[view.measure].title}`, buttons('cases')),
    note('A heading sorts this table and the chart above. Small figures are relative speeds.'),
    table([sortingHead('case', 'case'), heads], rows)
  ];
}

/** As in "missing on (2, 3)". */
function absences(row) {
  const byStatus = {};
  row.cells.forEach((cell, device) => cell.us || (byStatus[cell.status] ??= []).push(device + 1));
  return Object.entries(byStatus)
      .map(([status, list]) => `${status} on (${list.join(', ')})`)
      .join('; ');
}

/** With initials for the fields of the id, as in "stem: conv ic3 h224 w224 oc64 k7 f16 fast". */
function shortTitle({name, id}) {
  const initials = (key) => key.replace(/([a-z])[a-z]*_?/g, '$1');
  const shorten = (part) =>
      part.replace(/^(dtype|pixel)=/, '').replace(/^(\w+)=(?=\d)/, (_, key) => initials(key));
  return `${name ? `${name}: ` : ''}${id.split('/').map(shorten).join(' ')}`;
}

function pointsOf(row) {
  const point = (cell, device) =>
      ({device, value: measures[view.measure].of(row, cell), title: describe(row, device)});
  return row.cells.map(point).filter(({value}) => value);
}

function throughputSection({shown, buttons}) {
  const rows = shown.map(
      (row) =>
          ({label: shortTitle(row), title: row.id, aside: absences(row), points: pointsOf(row)}));
  const limit = view.measure === 'speed' && 1;
  return [
    heading('Throughput per case', buttons('throughput')),
    rows.some((row) => row.points.length > 0) ?
        [legend(), strips(rows, `${measures[view.measure].title} (logarithmic)`, limit)] :
        note('None of these cases has such a figure.')
  ];
}
