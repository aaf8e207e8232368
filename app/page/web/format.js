// Figures as text.

// Making a format takes far longer than using it.
const threeDigits =
    new Intl.NumberFormat('en-US', {minimumSignificantDigits: 3, maximumSignificantDigits: 3});
const wholeNumbers = new Intl.NumberFormat('en-US', {maximumFractionDigits: 0});
const fewestDigits = new Intl.NumberFormat('en-US', {maximumSignificantDigits: 6});

function figure(value) {
  if (value !== 0 && value < 1e-4) return value.toExponential(1);
  return (value < 100 ? threeDigits : wholeNumbers).format(value);
}

function tickText(value) {
  return value < 1e-4 ? value.toExponential(0) : fewestDigits.format(value);
}

function duration(us) {
  if (us >= 1e6) return `${figure(us / 1e6)} s`;
  return us >= 1e3 ? `${figure(us / 1e3)} ms` : `${figure(us)} µs`;
}

function times(ratio) { return `${figure(ratio)}×`; }

function countOf(count, noun) {
  return `${wholeNumbers.format(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** With the middle left out, since ids differ at both ends. */
function shortened(text, most) {
  const half = Math.floor(most / 2);
  return text.length <= most ? text : `${text.slice(0, half - 1)}…${text.slice(-half)}`;
}
