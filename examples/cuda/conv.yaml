# Structs and vectors as arguments, a pointer that may be null, and constant memory.
requires:
  - dtype == f32 && layout == nchw && groups == 1 && depth == 0
  - dilation_h == 1 && dilation_w == 1
  - "!residual && activation == none"
passes:
  - source: conv.cu
    variables: {weights: w}
    arguments:
      - [in_channels, height, width, address(x)]
      - [out_channels, out_height, out_width, address(y)]
      - bias
      - [kernel_w, kernel_h]
      - [stride_w, stride_h]
      - [pad_left, pad_top]
    threads: [32, 4]
