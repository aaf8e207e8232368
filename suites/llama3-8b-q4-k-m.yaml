# yaml-language-server: $schema=suite.schema.json
name: llama3-8b-q4-k-m
description: Llama 3 8B as its Q4_K_M file has it, for a prompt of 512 tokens and for one token after it.
# That file keeps its matrices as q4_k, but for the logits' and, in 16 of the 32 layers, the values'
# and the feed-forward output's, which are q6_k. The logits are those of the last token.
defaults: {op: gemm, dtype: f16, dtype_b: q4_k, k: 4096, count: 32}
x-prefill: &prefill {tags: [prefill, tokens=512], m: 512}
x-decode: &decode {tags: [decode, tokens=1], m: 1}
x-attention: &attention {op: attention, heads: 32, kv_heads: 8, head_dim: 128, causal: true, layout: bshd}
cases:
  - {<<: *prefill, name: prefill.query-and-out, n: 4096, count: 64}
  - {<<: *prefill, name: prefill.key-and-value, n: 1024, count: 48}
  - {<<: *prefill, name: prefill.value-q6, n: 1024, dtype_b: q6_k, count: 16}
  - {<<: *attention, name: prefill.attention, tags: [prefill, tokens=512], queries: 512, keys: 512}
  - {<<: *prefill, name: prefill.gate, n: 14336, activation: silu}
  - {<<: *prefill, name: prefill.up, n: 14336}
  - {<<: *prefill, name: prefill.down, n: 4096, k: 14336, count: 16}
  - {<<: *prefill, name: prefill.down-q6, n: 4096, k: 14336, dtype_b: q6_k, count: 16}
  - {<<: *prefill, name: prefill.logits, m: 1, n: 128256, dtype_b: q6_k, count: 1}

  - {<<: *decode, name: decode.query-and-out, n: 4096, count: 64}
  - {<<: *decode, name: decode.key-and-value, n: 1024, count: 48}
  - {<<: *decode, name: decode.value-q6, n: 1024, dtype_b: q6_k, count: 16}
  - {<<: *attention, name: decode.attention, tags: [decode, tokens=1], queries: 1, keys: 513}
  - {<<: *decode, name: decode.gate, n: 14336, activation: silu}
  - {<<: *decode, name: decode.up, n: 14336}
  - {<<: *decode, name: decode.down, n: 4096, k: 14336, count: 16}
  - {<<: *decode, name: decode.down-q6, n: 4096, k: 14336, dtype_b: q6_k, count: 16}
  - {<<: *decode, name: decode.logits, n: 128256, dtype_b: q6_k, count: 1}
