# yaml-language-server: $schema=suite.schema.json
name: llama3-8b
description: The products of Llama 3 8B, for a prompt of 2048 tokens and for one token after it.
# 32 layers of width 4096, a feed-forward width of 14336, and 128256 words. 32 query heads of 128
# share 8 key heads, so attention is 8 products with the rows of four heads each. The logits are
# those of the last token.
defaults: {op: gemm, dtype: bf16, trans_b: true, count: 32}
x-prefill: &prefill [prefill, tokens=2048]
x-decode: &decode [decode, tokens=1]
cases:
  - {name: prefill.qkv, tags: *prefill, m: 2048, n: 6144, k: 4096}
  - {name: prefill.scores, tags: *prefill, role: attention, batch: 8, m: 8192, n: 2048, k: 128, alpha: 0.088388346}
  - {name: prefill.context, tags: *prefill, role: attention, batch: 8, m: 8192, n: 128, k: 2048, trans_b: false}
  - {name: prefill.attention-out, tags: *prefill, m: 2048, n: 4096, k: 4096}
  - {name: prefill.gate, tags: *prefill, m: 2048, n: 14336, k: 4096, activation: silu}
  - {name: prefill.up, tags: *prefill, m: 2048, n: 14336, k: 4096}
  - {name: prefill.down, tags: *prefill, m: 2048, n: 4096, k: 14336}
  - {name: prefill.logits, tags: *prefill, m: 1, n: 128256, k: 4096, count: 1}

  - {name: decode.qkv, tags: *decode, m: 1, n: 6144, k: 4096}
  - {name: decode.scores, tags: *decode, role: attention, batch: 8, m: 4, n: 2048, k: 128, alpha: 0.088388346}
  - {name: decode.context, tags: *decode, role: attention, batch: 8, m: 4, n: 128, k: 2048, trans_b: false}
  - {name: decode.attention-out, tags: *decode, m: 1, n: 4096, k: 4096}
  - {name: decode.gate, tags: *decode, m: 1, n: 14336, k: 4096, activation: silu}
  - {name: decode.up, tags: *decode, m: 1, n: 14336, k: 4096}
  - {name: decode.down, tags: *decode, m: 1, n: 4096, k: 14336}
  - {name: decode.logits, tags: *decode, m: 1, n: 128256, k: 4096, count: 1}
