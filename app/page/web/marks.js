// The dots of a chart. A device is told by its shape and number as well as by its colour.

/** Each is a path from the dot's centre. Filled and hollow, in 8 colours, they tell 56 apart. */
const shapes = [
  'm-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0z',
  'm-4-4h8v8h-8z',
  'm0-5.5l5.2 9.5h-10.4z',
  'm0-5.6l5.6 5.6l-5.6 5.6l-5.6-5.6z',
  'm0 5.5l5.2-9.5h-10.4z',
  'm-1.8-5.4h3.6v3.6h3.6v3.6h-3.6v3.6h-3.6v-3.6h-3.6v-3.6h3.6z',
  'm-5-4.5l10 9v-9l-10 9z',
];
const colourCount = 8;

/** Dots of one device that are closer than about this many pixels share a tooltip and a label. */
const spotSize = 8;
const mostTooltipEntries = 8;

function colourOf(device) { return `color: var(--device-${device % colourCount})`; }

/** One number for a device and a square of the given size. As a key, text would be far slower. */
function squareOf(device, {x, y}, size) {
  return (device * 1024 + Math.round(y / size)) * 1024 + Math.round(x / size);
}

/** One element that draws the device's shape at each of the points {x, y} that the eye can part. */
function mark(device, points) {
  const hollow = Math.floor(device / shapes.length) % 2 === 1;
  const apart = new Map();
  for (const point of points) apart.set(squareOf(0, point, 2), point);
  const shapeAt = ({x, y}) => `M${Math.round(x)} ${Math.round(y)}${shapes[device % shapes.length]}`;
  const d = [...apart.values()].map(shapeAt).join('');
  return svg('path', {class: hollow ? 'mark hollow' : 'mark', d, style: colourOf(device)});
}

/** The points {device, x, y}, in lists of those that overlap. */
function spotsOf(points) {
  const spots = new Map();
  for (const point of points) {
    const key = squareOf(point.device, point, spotSize);
    if (!spots.has(key)) spots.set(key, []);
    spots.get(key).push(point);
  }
  return [...spots.values()];
}

/** Its tooltip is made when a pointer first comes, since a chart may have thousands. */
function spotMark(spot, describePoint) {
  const node = mark(spot[0].device, spot);
  const addTooltip = () => {
    const entries = spot.slice(0, mostTooltipEntries).map(describePoint);
    if (spot.length > entries.length) entries.push(`and ${spot.length - entries.length} more`);
    node.append(svg('title', {}, entries.join('\n\n')));
  };
  node.addEventListener('pointerenter', addTooltip, {once: true});
  return node;
}

function dots(points, describePoint) {
  return spotsOf(points).map((spot) => spotMark(spot, describePoint));
}
