// Marks, scales and axes. A device is told by its shape and number as well as by its colour.

const shapes = [
  'M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0z', 'M-4-4h8v8h-8z', 'M0-5.5L5.2 4H-5.2z',
  'M0-5.6L5.6 0L0 5.6L-5.6 0z'
];

function colourOf(device) { return `color: var(--device-${device % 8})`; }

function mark(device, x, y, title) {
  const hollow = Math.floor(device / shapes.length) % 2 === 1;
  return svg(
      'path', {
        class: hollow ? 'mark hollow' : 'mark',
        d: shapes[device % shapes.length],
        style: colourOf(device),
        transform: `translate(${x.toFixed(1)} ${y.toFixed(1)})`
      },
      title && svg('title', {}, title));
}

function deviceText(device) { return `(${device + 1})\u00a0${devices[device].label}`; }

function deviceName(device) {
  const key = svg('svg', {class: 'key', viewBox: '-7 -7 14 14'}, mark(device, 0, 0));
  return html('span', {}, key, deviceText(device));
}

function legend() {
  return html('div', {class: 'legend'}, devices.map((_, device) => deviceName(device)));
}

/** Maps positive values to [from, to] by their logarithm. It has the round values as `ticks`. */
function logScale(values, from, to) {
  const low = Math.log10(values.reduce((a, b) => Math.min(a, b))) - 0.1;
  const high = Math.log10(values.reduce((a, b) => Math.max(a, b))) + 0.1;
  const scale = (value) => from + (to - from) * (Math.log10(value) - low) / (high - low);
  const span = high - low;
  const factors = span > 2.5 ? [1] : span > 0.8 ? [1, 2, 5] : [1, 1.5, 2, 3, 4, 5, 6, 8];
  scale.ticks = [];
  for (let power = Math.floor(low); power <= high; power += Math.ceil(span / 9)) {
    scale.ticks.push(...factors.map((factor) => factor * 10 ** power));
  }
  scale.ticks = scale.ticks.filter((tick) => tick >= 10 ** low && tick <= 10 ** high);
  return Object.assign(scale, {from, to, least: 10 ** low, most: 10 ** high});
}

function tickText(value) {
  if (value < 1e-4) return value.toExponential(0);
  return value.toLocaleString('en-US', {maximumSignificantDigits: 6});
}

function text(x, y, anchor, content, kind) {
  return svg('text', {x, y, 'text-anchor': anchor, class: kind}, content);
}

function shortened(content, most) {
  return content.length <= most ? content :
                                  `${content.slice(0, most / 2 - 1)}…${content.slice(-most / 2)}`;
}

function xAxis(x, top, bottom, title) {
  const ticks = x.ticks.map(
      (tick) =>
          [svg('line', {class: 'grid', x1: x(tick), x2: x(tick), y1: top, y2: bottom}),
           text(x(tick), bottom + 16, 'middle', tickText(tick))]);
  return [ticks, text((x.from + x.to) / 2, bottom + 34, 'middle', title)];
}

function chart(width, height, title, ...parts) {
  const kind = width > 900 ? 'chart wide' : 'chart';
  const attributes = {class: kind, viewBox: `0 0 ${width} ${height}`, role: 'img'};
  return html('div', {class: 'scroll'}, svg('svg', {...attributes, 'aria-label': title}, parts));
}

/** Two logarithmic axes, which `drawn(x, y)` fills. */
function plane({xs, xTitle, xTicks, ys, yTitle}, drawn) {
  const [x, y] = [logScale(xs, 64, 570), logScale(ys, 310, 24)];
  x.ticks = xTicks ?? x.ticks;
  const levels = y.ticks.map(
      (tick) =>
          [svg('line', {class: 'grid', x1: x.from, x2: x.to, y1: y(tick), y2: y(tick)}),
           text(x.from - 6, y(tick) + 4, 'end', tickText(tick))]);
  return chart(
      590, 350, `${yTitle} over ${xTitle}`, levels, text(0, 12, 'start', yTitle),
      xAxis(x, y.to, y.from, xTitle), drawn(x, y));
}

/** Marks at {device, x, y, title}, less those that would hide each other. */
function scatter(points) {
  const spots = new Map(points.map((p) => [`${p.device} ${p.x >> 1} ${p.y >> 1}`, p]));
  return [...spots.values()].map((p) => mark(p.device, p.x, p.y, p.title));
}

/**
 * A line for each row {label, title, aside, points}, with its points {device, value, title} along
 * one logarithmic axis. `limit` is a value to draw a line at.
 */
function strips(rows, title, limit) {
  const [width, pitch] = [1200, 22];
  const labels = rows.map((row) => shortened(row.label, 72));
  const left = 24 + 6.7 * Math.max(...labels.map((label) => label.length));
  const right = width - 14 - 6.5 * Math.max(...rows.map((row) => row.aside.length));
  const values = rows.flatMap((row) => row.points.map((point) => point.value));
  const x = logScale(limit ? [...values, limit] : values, left, right);
  const bottom = rows.length * pitch;
  const stripes = rows.map(
      (_, i) => i % 2 === 0 && svg('rect', {class: 'stripe', y: i * pitch, width, height: pitch}));
  const lines = rows.map((row, i) => {
    const y = (i + 0.5) * pitch;
    return [
      text(6, y + 4, 'start', [labels[i], svg('title', {}, row.title ?? row.label)], 'label'),
      text(width - 6, y + 4, 'end', row.aside),
      scatter(row.points.map((point) => ({...point, x: x(point.value), y})))
    ];
  });
  const line = limit && svg('line', {class: 'limit', x1: x(limit), x2: x(limit), y2: bottom});
  return chart(width, bottom + 40, title, stripes, xAxis(x, 0, bottom, title), line, lines);
}
