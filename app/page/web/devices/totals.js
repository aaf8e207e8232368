// The totals of models, side by side.

function totalsTable([titles, ...rows]) {
  const cellsOf = (texts) => texts.map((text) => html('td', {}, text));
  return table(titles.map(columnHead), rows.map(cellsOf));
}

function totalsSection() {
  return [
    heading('Models'), data.totals.map(totalsTable),
    note(
        'A total is the sum of its layers\' times. It has no norms, nor anything else without a ' +
        'product, so the whole model takes longer.')
  ];
}
