// The devices and the cases, and what several sections say of them. A row is a case, and it has a
// cell for each device.

const {devices, cases} = data;
const deviceIndices = [...devices.keys()];

function isFailure(cell) { return cell.status === 'failed' || cell.status === 'error'; }

function isSuspect(cell) { return isFailure(cell) || cell.agreement === 'differ'; }

function digestsDiffer(row) { return row.cells.some((cell) => cell.agreement === 'differ'); }

function distinctValues(key) { return [...new Set(cases.map((row) => row[key]))]; }

/** In 10^9 a second. */
function rate(amount, cell) { return amount > 0 && cell.us ? amount / cell.us / 1e3 : undefined; }

/** A hot time and a cold one have no ratio, and nor have cold ones of two methods. */
function speedup(row, cell) {
  const reference = row.cells[view.reference];
  return cell.cold === reference.cold && reference.us / cell.us || undefined;
}

/** As it was run on that device. */
function commandOn(row, device) {
  const command = row.cells[device].command ?? row.command;
  return !command || / --device[ =]/.test(command) ? command : `${command} ${devices[device].flag}`;
}

/** What a result can be shown as. `of` is undefined where there is no such value. */
const measures = {
  gflops: {title: 'GFLOP/s', of: (row, cell) => rate(row.flops, cell), text: figure},
  gbps: {title: 'GB/s', of: (row, cell) => rate(row.bytes, cell), text: figure},
  time: {title: 'time in µs', of: (row, cell) => cell.us, text: duration},
  speed: {title: 'speed against the reference', of: speedup, text: times},
};

/** One for each device that has the chosen measure. */
function pointsOf(row) {
  const point = (cell, device) => ({row, device, value: measures[view.measure].of(row, cell)});
  return row.cells.map(point).filter(({value}) => value);
}

function percent(share) { return `${Math.round(100 * share)}%`; }

function describePoint({row, device}) {
  const cell = row.cells[device];
  const gflops = rate(row.flops, cell);
  const parts = [
    cell.variant, cell.status, cell.cold && 'cold', cell.us && duration(cell.us),
    gflops && `${figure(gflops)} GFLOP/s`,
    cell.limit && `${percent(cell.share)} of the ${cell.limit} peak`
  ];
  return `${row.id}\n${devices[device].label}: ${parts.filter(Boolean).join(', ')}`;
}

/** With initials for the fields of the id, as in "conv ic3 h224 w224 oc64 k7 f16 fast". */
function shortId(id) {
  const initials = (key) => key.replace(/([a-z])[a-z]*_?/g, '$1');
  const shorten = (part) =>
      part.replace(/^(dtype|pixel)=/, '').replace(/^(\w+)=(?=\d)/, (_, key) => initials(key));
  return id.split('/').map(shorten).join(' ');
}

function deviceText(device) { return `(${device + 1})\u00a0${devices[device].label}`; }

function deviceName(device) {
  const key = svg('svg', {class: 'key', viewBox: '-7 -7 14 14'}, mark(device, [{x: 0, y: 0}]));
  return html('span', {}, key, deviceText(device));
}

function legend() { return html('div', {class: 'legend'}, deviceIndices.map(deviceName)); }

/** Why a device has no value for a case. */
function statusCell(cell) {
  const failed = isFailure(cell);
  return html(
      'td', {class: failed ? 'bad' : 'absent', title: cell.message}, failed && '✗ ', cell.status);
}
