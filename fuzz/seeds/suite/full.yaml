version: 1
name: seed
tags: [a, b]
x-base: &base {op: gemm, m: 2, n: "1:4:*2"}
defaults: {dtype: half, mode: [fast, deterministic], threshold: 10%}
cases:
  - {<<: *base, k: "3:9:+3", trans-a: yes, alpha: -0.5, activation: "clip:0:6", count: 4.0}
  - op: conv
    name: stem
    in_channels: 4
    height: 8
    width: 9
    out_channels: 6
    groups: 2
    kernel: 3
    auto_pad: same-upper
    input: {x: x.npy}
  - {op: conv, unsupported: "ic1oc1id2kd1", reason: "3-D"}
  - {include: smoke, seed: 3, mode: fast}
