# Written by: scripts/sample_suite.py --seed 1
name: sampled-1
description: Realistic problems drawn at random, which are part of what calibrate fits to.
defaults: {dtype: [f16, f32]}
cases:
  - {"name": "prefill", "op": "gemm", "trans_b": true, "m": 3328, "n": 512, "k": 768}
  - {"name": "prefill", "op": "gemm", "trans_b": true, "m": 512, "n": 4800, "k": 1792}
  - {"name": "decode", "op": "gemm", "trans_b": true, "m": 16, "n": 1920, "k": 1920}
  - {"name": "decode", "op": "gemm", "trans_b": true, "m": 1, "n": 4608, "k": 1728}
  - {"name": "batched-decode", "op": "gemm", "trans_b": true, "m": 112, "n": 7552, "k": 1792}
  - {"name": "batched-decode", "op": "gemm", "trans_b": true, "m": 160, "n": 11392, "k": 512}
  - {"name": "attention", "op": "gemm", "trans_b": true, "batch": 196, "m": 78, "n": 78, "k": 32}
  - {"name": "attention", "op": "gemm", "trans_b": true, "batch": 40, "m": 86, "n": 86, "k": 96}
  - {"name": "short-sums", "op": "gemm", "trans_b": true, "m": 8124, "n": 416, "k": 192}
  - {"name": "short-sums", "op": "gemm", "trans_b": true, "m": 45675, "n": 640, "k": 248}
  - {"name": "narrow-output", "op": "gemm", "trans_b": true, "m": 3648, "n": 144, "k": 3712}
  - {"name": "narrow-output", "op": "gemm", "trans_b": true, "m": 12800, "n": 136, "k": 2560}
  - {"name": "weight-gradient", "op": "gemm", "trans_b": false, "m": 2880, "n": 448, "k": 2304, "trans_a": true}
  - {"name": "weight-gradient", "op": "gemm", "trans_b": false, "m": 2432, "n": 560, "k": 21952, "trans_a": true}
  - {"name": "one-column", "op": "gemm", "trans_b": false, "m": 3048, "k": 744, "n": 1}
  - {"name": "one-column", "op": "gemm", "trans_b": false, "m": 6768, "k": 672, "n": 1}
  - {"name": "ragged", "op": "gemm", "trans_b": false, "m": 716, "n": 1028, "k": 856}
  - {"name": "ragged", "op": "gemm", "trans_b": true, "m": 1640, "n": 1448, "k": 1948}
  - {"name": "dense-3x3", "op": "conv", "in_channels": 32, "out_channels": 32, "kernel": 3, "pad": 1, "batch": 64, "height": 116, "width": 155}
  - {"name": "dense-3x3", "op": "conv", "in_channels": 96, "out_channels": 96, "kernel": 3, "pad": 1, "batch": 1, "height": 53, "width": 94}
  - {"name": "pointwise", "op": "conv", "in_channels": 288, "out_channels": 1728, "kernel": 1, "pad": 0, "batch": 32, "height": 12, "width": 21}
  - {"name": "pointwise", "op": "conv", "in_channels": 512, "out_channels": 128, "kernel": 1, "pad": 0, "batch": 16, "height": 17, "width": 17}
  - {"name": "downsampling", "op": "conv", "in_channels": 480, "out_channels": 960, "kernel": 3, "pad": 1, "stride": 2, "batch": 64, "height": 14, "width": 25}
  - {"name": "downsampling", "op": "conv", "in_channels": 240, "out_channels": 480, "kernel": 3, "pad": 1, "stride": 2, "batch": 16, "height": 15, "width": 15}
  - {"name": "dilated", "op": "conv", "in_channels": 240, "out_channels": 96, "kernel": 3, "pad": 2, "dilation": 2, "batch": 32, "height": 25, "width": 33}
  - {"name": "dilated", "op": "conv", "in_channels": 224, "out_channels": 256, "kernel": 3, "pad": 4, "dilation": 4, "batch": 64, "height": 8, "width": 8}
  - {"name": "depthwise", "op": "conv", "in_channels": 112, "out_channels": 112, "kernel": 3, "pad": 1, "groups": 112, "stride": 2, "batch": 8, "height": 38, "width": 51}
  - {"name": "depthwise", "op": "conv", "in_channels": 192, "out_channels": 192, "kernel": 7, "pad": 3, "groups": 192, "stride": 1, "batch": 8, "height": 49, "width": 49}
  - {"name": "small-groups", "op": "conv", "in_channels": 816, "out_channels": 816, "kernel": 3, "pad": 1, "groups": 51, "stride": 1, "batch": 1, "height": 16, "width": 16}
  - {"name": "small-groups", "op": "conv", "in_channels": 192, "out_channels": 192, "kernel": 3, "pad": 1, "groups": 12, "stride": 1, "batch": 4, "height": 53, "width": 53}
  - {"name": "stem", "op": "conv", "in_channels": 3, "out_channels": 192, "kernel": 4, "pad": 0, "stride": 4, "batch": 32, "height": 224, "width": 224}
  - {"name": "stem", "op": "conv", "in_channels": 3, "out_channels": 24, "kernel": 5, "pad": 2, "stride": 2, "batch": 1, "height": 288, "width": 288}
  - {"name": "large-image", "op": "conv", "in_channels": 16, "out_channels": 3, "kernel": 3, "pad": 1, "batch": 1, "height": 528, "width": 528}
  - {"name": "large-image", "op": "conv", "in_channels": 16, "out_channels": 16, "kernel": 3, "pad": 1, "batch": 2, "height": 264, "width": 264}
  - {"name": "audio", "op": "conv", "in_channels": 592, "out_channels": 592, "kernel": 1, "pad": 0, "kernel_w": 3, "pad_left": 1, "pad_right": 1, "batch": 4, "height": 1, "width": 809}
  - {"name": "audio", "op": "conv", "in_channels": 64, "out_channels": 64, "kernel": 1, "pad": 0, "kernel_w": 7, "pad_left": 3, "pad_right": 3, "batch": 16, "height": 1, "width": 923}
