# Two kernels with a scratch buffer between them, and dynamic shared memory.
requires: [dense, pixel == rgba8, kind != custom, border == clamp, axis == both, "!keep_alpha", "!set_alpha"]
scratch: {rows: 16 * width * height}
passes:
  - source: filter.cu
    entry: along_rows
    arguments: [image, rows, weights, width, radius]
    threads: [128]
    shared_bytes: 16 * (128 + 2 * radius)
  - source: filter.cu
    entry: along_columns
    arguments: [rows, result, weights, width, height, radius]
    threads: [32, 8]
