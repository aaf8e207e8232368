# yaml-language-server: $schema=suite.schema.json
name: experts
description: Routed experts of three models, with f32 activations, for 1 to 2048 tokens.
defaults: {op: gemm, trans_b: true, routing: [uniform, skewed]}
x-qwen: &qwen {experts: 128, experts_used: 8, n: 768, k: 2048}
x-gpt-oss: &gpt-oss {experts: 32, experts_used: 4, n: 2880, k: 2880}
x-mixtral: &mixtral {experts: 8, experts_used: 2, n: 14336, k: 4096}
# The permissions are those that ggml takes. Beyond 8 tokens, it sums block types in f16.
x-few: &few {m: [1, 8], narrow_to: q8}
x-many: &many {m: [16, 64, 512, 2048], narrow_to: q8, accumulate: f16}
cases:
  - {<<: [*qwen, *few], name: q4_k, dtype_b: q4_k}
  - {<<: [*qwen, *many], name: q4_k, dtype_b: q4_k}
  - {<<: [*gpt-oss, *few], name: mxfp4, dtype_b: mxfp4}
  - {<<: [*gpt-oss, *many], name: mxfp4, dtype_b: mxfp4}
  - {<<: *qwen, name: bf16, m: [16, 512], dtype_b: bf16, narrow_to: bf16}
  - {<<: *mixtral, name: bf16-wide, m: 2048, dtype_b: bf16, narrow_to: bf16}
