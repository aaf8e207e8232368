// How large the errors of fast mode are, and where deterministic mode gave the same bits.

/** One device's errors for one input type. An error of null is not finite. */
function errorStrip(rows, type, device) {
  const checked = rows.filter((row) => row.type === type && 'error' in row.cells[device]);
  const errors = checked.map((row) => row.cells[device].error);
  const tally = (text, test) => errors.some(test) && `${errors.filter(test).length} ${text}`;
  const asides = [
    countOf(errors.length, 'case'), tally('exact', (error) => error === 0),
    tally('✗ over the bound', (error) => error === null || error > 1)
  ];
  const point = (row, i) => ({device, value: errors[i], title: describe(row, device)});
  return checked.length > 0 && {
    label: `${type} on ${deviceText(device)}`,
    aside: asides.filter(Boolean).join(', '),
    points: checked.map(point).filter(({value}) => value > 0)
  };
}

function accuracySection(rows) {
  const lines = valuesOf('type')
                    .flatMap((type) => devices.map((_, device) => errorStrip(rows, type, device)))
                    .filter(Boolean);
  if (lines.length === 0) {
    return [heading('Accuracy'), note('None of these cases was checked in fast mode.')];
  }
  return [
    heading('Accuracy'),
    note(
        'The worst element of each fast-mode case. Left is more accurate; past the line it fails.'),
    strips(lines, 'error over its bound (logarithmic)', 1)
  ];
}

function digestCell(cell) {
  if (!cell.digest) return statusCell(cell);
  const [sign, kind] = {agree: ['=', false], differ: ['≠', 'bad']}[cell.bits] ?? ['?', 'absent'];
  return html('td', {class: kind, title: cell.digest}, `${sign} ${cell.digest.slice(-8)}`);
}

function digestsSection(rows) {
  const hashed = rows.filter((row) => row.cells.some((cell) => cell.digest));
  if (hashed.length === 0) {
    return [heading('Digests'), note('None of these cases was checked in deterministic mode.')];
  }
  const differing = hashed.filter(differs);
  const {shown, buttons} =
      paged([...differing, ...hashed.filter((row) => !differs(row))], 'digestPage', 15);
  const heads = ['case', ...devices.map((_, device) => deviceName(device))];
  const cells = (row) => [html('td', {}, caseTitle(row)), row.cells.map(digestCell)];
  return [
    heading('Digests', buttons('digests')),
    note(
        `Devices differ in ${differing.length} of ${countOf(hashed.length, 'deterministic case')}` +
        ', which come first. = is the bits that most devices gave, ≠ is other bits, and ? means ' +
        'that no other device had the same inputs.'),
    table(heads.map((head) => html('th', {}, head)), shown.map(cells))
  ];
}
