# yaml-language-server: $schema=suite.schema.json
name: bert-base
description: The products of BERT-base inference on 8 sequences of 512 tokens.
# 12 layers of width 768, with 12 heads of 64. Weights are stored a row an output, as in PyTorch.
defaults: {op: gemm, dtype: f16, count: 12}
cases:
  - {name: qkv, m: 4096, n: 2304, k: 768, trans_b: true, bias: true}
  - {name: scores, batch: 96, m: 512, n: 512, k: 64, trans_b: true, alpha: 0.125}
  - {name: context, batch: 96, m: 512, n: 64, k: 512}
  - {name: attention-out, m: 4096, n: 768, k: 768, trans_b: true, bias: true}
  - {name: ffn-up, m: 4096, n: 3072, k: 768, trans_b: true, bias: true, activation: gelu-erf}
  - {name: ffn-down, m: 4096, n: 768, k: 3072, trans_b: true, bias: true}
  - {name: pooler, m: 8, n: 768, k: 768, trans_b: true, bias: true, activation: tanh, count: 1}
