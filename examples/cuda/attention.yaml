# A template that takes a field, and a source that follows the problem's type by its macro.
requires:
  - layout == bhsd && capacity == keys && value_dim == head_dim && head_dim % 32 == 0
  - "!mask && !sinks && !window && !softcap"
passes:
  - source: attention.cu
    template: [head_dim]
    arguments: [q, k, v, o, queries, keys, heads / kv_heads, scale, causal]
    threads: [32, 4]
    groups: [ceil(queries / 4), batch * heads]
