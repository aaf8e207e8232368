# Vectors as arguments, a pointer that may be null, and workgroups that the driver chooses.
requires:
  - layout == nchw && groups == 1 && depth == 0 && dilation_h == 1 && dilation_w == 1
  - "!residual && activation == none"
passes:
  - source: conv.cl
    arguments: [x, w, bias, y, in_channels, out_channels, [width, height], [kernel_w, kernel_h],
                [stride_w, stride_h], [pad_left, pad_top]]
