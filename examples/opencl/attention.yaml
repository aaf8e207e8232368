# A macro that takes a field.
requires:
  - layout == bhsd && capacity == keys && value_dim == head_dim
  - "!mask && !sinks && !window && !softcap"
passes:
  - source: attention.cl
    defines: {HEAD_DIM: head_dim}
    arguments: [q, k, v, o, queries, keys, heads / kv_heads, scale, causal]
    threads: [32]
    groups: [ceil(queries / 32), batch * heads]
