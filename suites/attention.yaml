# yaml-language-server: $schema=suite.schema.json
name: attention
description: Attention of language and image models with ggml's tensors, an f32 Q and an f16 cache.
defaults: {op: attention, heads: 32, kv_heads: 8, head_dim: 128, dtype: f16, dtype_q: f32, narrow_to: f16}

x-q8: &q8 {dtype_k: q8_0, dtype_v: q8_0}
x-causal: &causal {causal: true, tags: [prompt]}

cases:
  - {name: decode, queries: 1, keys: [4096, 32768, 131072], tags: [decode]}
  - {<<: *q8, name: decode-q8_0, queries: 1, keys: 32768, tags: [decode]}
  - {name: decode-narrow, kv_heads: 4, head_dim: 64, queries: 1, keys: 32768, tags: [decode]}
  - {name: speculative, queries: 8, keys: 32768, causal: true, tags: [speculative]}
  - {<<: *q8, name: prompt-q8_0, queries: 512, keys: 16384, causal: true, tags: [quantised-prompt]}
  - {<<: *causal, name: prompt, queries: 512, keys: [512, 16384]}
  - {<<: *causal, name: long-prompt, queries: 4096, keys: 4096}
  - {<<: *causal, name: wide-heads, heads: 16, head_dim: 256, queries: 2048, keys: 2048}
  - {name: diffusion-transformer, heads: 24, kv_heads: 24, queries: 4096, keys: 4096, tags: [prompt]}
  - {name: speech-encoder, heads: 20, kv_heads: 20, head_dim: 64, queries: 1500, keys: 1500, tags: [prompt]}
  - {name: unet, heads: 16, kv_heads: 16, head_dim: 40, queries: 4096, keys: 4096, tags: [prompt]}
