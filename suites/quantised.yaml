# yaml-language-server: $schema=suite.schema.json
name: quantised
description: One feed-forward layer with block-quantised weights, for 1 to 512 rows of f32 or f16.
defaults: {op: gemm, n: 14336, k: 4096}
x-common: &common [q4_0, q8_0, q4_k, q6_k, mxfp4]
x-more: &more [iq4_xs, iq3_s, iq2_xs, nvfp4]
# The permissions are those that llama.cpp gives ggml.
x-few: &few {tags: f32, narrow_to: q8}
x-many: &many {tags: f32, narrow_to: q8, accumulate: f16}
cases:
  - {<<: *few, name: few-rows, m: [1, 4], dtype_b: *common}
  - {<<: *many, name: more-rows, m: [16, 64, 512], dtype_b: *common}
  - {<<: *few, name: more-types.one-row, m: 1, dtype_b: *more}
  - {<<: *many, name: more-types.more-rows, m: [16, 512], dtype_b: *more}
  - {name: f16-rows, tags: f16, dtype: f16, m: [1, 4, 16, 64, 512], dtype_b: *common}
