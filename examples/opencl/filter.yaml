# Two kernels with a scratch buffer between them, and a tensor in a wider type.
requires: [dense, pixel == rgba8, kind != custom, border == clamp, axis == both, "!keep_alpha", "!set_alpha"]
scratch: {rows: 16 * width * height}
passes:
  - source: filter.cl
    entry: along_rows
    arguments: [image, rows, f64(weights), width, radius]
  - source: filter.cl
    entry: along_columns
    arguments: [rows, result, f64(weights), width, height, radius]
