// Speed over a swept size, and over the work done for each byte.

const fewestSweepPoints = 3;
const mostSweeps = 200;

/** The sets of fields that a case may be swept along: each alone, and those of equal size. */
function sweepableSets(sizes, named) {
  const sets = Object.keys(sizes).map((field) => [field]);
  for (const set of sets) {
    const last = named.indexOf(set.at(-1));
    if (last < 0 || set.length === 3) continue;
    const equal = named.slice(last + 1).filter((field) => sizes[field] === sizes[set[0]]);
    sets.push(...equal.map((field) => [...set, field]));
  }
  return sets;
}

/** For each sweep that a case may belong to: its title, its axis and the case's place on it. */
function placesOf(row) {
  const parts = row.id.split('/').map((part) => [part, ...part.split('=')]);
  const named = parts.filter(([, , value]) => /^\d+$/.test(value));
  const sizes = {...row.sizes, ...Object.fromEntries(named.map(([, key, size]) => [key, +size]))};
  return sweepableSets(sizes, named.map(([, key]) => key)).map((fields) => {
    const rest = parts.filter(([, key]) => !fields.includes(key)).map(([part]) => part);
    const axis = fields.join(' = ');
    return {title: `${axis} in ${rest.join('/')}`, axis, size: sizes[fields[0]], row};
  });
}

/** The longest first. */
function findSweeps(rows) {
  const sweeps = new Map();
  for (const row of rows.filter(({cells}) => cells.some((cell) => cell.us))) {
    row.places ??= placesOf(row).filter(({size}) => size > 0);
    for (const place of row.places) {
      if (!sweeps.has(place.title)) sweeps.set(place.title, []);
      sweeps.get(place.title).push(place);
    }
  }
  return [...sweeps.values()]
      .filter((places) => places.length >= fewestSweepPoints)
      .sort((a, b) => b.length - a.length)
      .slice(0, mostSweeps);
}

/** A device's line breaks where it has no value. */
function curve(device, places, x, y) {
  const points = places.map(({row, size}) => {
    const point = pointsOf(row).find((candidate) => candidate.device === device);
    return point && {...point, x: x(size), y: y(point.value)};
  });
  const d = points.map((p, i) => p ? `${points[i - 1] ? 'L' : 'M'}${p.x} ${p.y}` : '').join('');
  return [
    svg('path', {class: 'curve', d, style: colourOf(device)}), scatter(points.filter(Boolean))
  ];
}

function scalingSection(rows) {
  const sweeps = findSweeps(rows);
  if (sweeps.length === 0) {
    return [
      heading('Scaling'), note('No three cases differ in one size alone, as --k 64:4096:*2 gives.')
    ];
  }
  const places = sweeps.find(([first]) => first.title === view.sweep) ?? sweeps[0];
  places.sort((a, b) => a.size - b.size);
  const choices = sweeps.map(([{title}]) => [title, title]);
  const xs = places.map(({size}) => size);
  const ys = places.flatMap(({row}) => pointsOf(row).map(({value}) => value));
  const spaced = xs.length <= 12 && xs.every((size, i) => i === 0 || size >= 1.9 * xs[i - 1]);
  const axes = {
    xs,
    xTitle: places[0].axis,
    xTicks: spaced ? xs : undefined,
    ys,
    yTitle: measures[view.measure].title
  };
  return [
    heading('Scaling', menu('sweep', 'Sweep', choices, places[0].title)),
    ys.length === 0 ?
        note('None of these cases has such a figure.') :
        [legend(), plane(axes, (x, y) => devices.map((_, device) => curve(device, places, x, y)))]
  ];
}

/** Pairs of a name and its GFLOP/s, the highest first. */
function roofsOf({peaks}) {
  return Object.entries(peaks)
      .filter(([key, peak]) => key.endsWith('_gflops') && peak > 0 && peaks.copy_gbps > 0)
      .map(([key, peak]) => [key.replace(/_gflops$/, '').replaceAll('_', ' '), peak])
      .sort((a, b) => b[1] - a[1]);
}

function drawRoofs(roofs, bandwidth, x, y) {
  const start = Math.max(x.least, y.least / bandwidth);
  let labelY = 0;
  return roofs.map(([name, peak]) => {
    const corners = [[start, start * bandwidth], [peak / bandwidth, peak], [x.most, peak]];
    const points = corners.map(([intensity, speed]) => `${x(intensity)},${y(speed)}`).join(' ');
    labelY = y(peak) - 5 < labelY + 13 ? Math.max(labelY + 13, y(peak) + 14) : y(peak) - 5;
    return [
      svg('polyline', {class: 'limit', points}),
      text(x.to, labelY, 'end', `${name}: ${figure(peak)}`, 'label')
    ];
  });
}

function rooflineSection(rows) {
  const choices =
      devices.map(({label}, i) => [i, label]).filter(([i]) => roofsOf(devices[i]).length > 0);
  if (choices.length === 0) {
    return [heading('Roofline'), note('No report has its device\'s peaks, which --peaks records.')];
  }
  const device = view.roofline ?? choices[0][0];
  const roofs = roofsOf(devices[device]);
  const bandwidth = devices[device].peaks.copy_gbps;
  const points = rows.map((row) => ({row, speed: rate(row.flops, row.cells[device])}))
                     .filter(({row, speed}) => speed && row.bytes > 0)
                     .map((point) => ({...point, intensity: point.row.flops / point.row.bytes}));
  const axes = {
    xs: [
      ...points.map(({intensity}) => intensity),
      ...roofs.flatMap(([, peak]) => [peak / bandwidth / 4, 4 * peak / bandwidth])
    ],
    xTitle: 'operations a byte',
    ys: [...points.map(({speed}) => speed), ...roofs.flatMap(([, peak]) => [peak / 4, 1.3 * peak])],
    yTitle: 'GFLOP/s'
  };
  const marks = (x, y) => scatter(points.map(
      (p) => ({device, x: x(p.intensity), y: y(p.speed), title: describe(p.row, device)})));
  return [
    heading('Roofline', menu('roofline', 'Device', choices, device)),
    note(
        `The slope is a copy's ${figure(bandwidth)} GB/s. Data that stays in a cache can beat it.`),
    plane(axes, (x, y) => [marks(x, y), drawRoofs(roofs, bandwidth, x, y)])
  ];
}
