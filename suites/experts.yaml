# yaml-language-server: $schema=suite.schema.json
name: experts
description: Routed experts of three models, with f32 activations, for 1 to 2048 tokens.
defaults: {op: gemm, trans_b: true, routing: [uniform, skewed]}
x-tokens: &tokens [1, 8, 16, 64, 512, 2048]
x-qwen: &qwen {experts: 128, experts_used: 8, n: 768, k: 2048}
x-gpt-oss: &gpt-oss {experts: 32, experts_used: 4, n: 2880, k: 2880}
x-mixtral: &mixtral {experts: 8, experts_used: 2, n: 14336, k: 4096}
cases:
  - {<<: *qwen, name: q4_k, m: *tokens, dtype_b: q4_k, narrow_to: q8}
  - {<<: *gpt-oss, name: mxfp4, m: *tokens, dtype_b: mxfp4, narrow_to: q8}
  - {<<: *qwen, name: bf16, m: [16, 512], dtype_b: bf16, narrow_to: bf16}
  - {<<: *mixtral, name: bf16-wide, m: 2048, dtype_b: bf16, narrow_to: bf16}
