// Attention with an online softmax, and a work-item for each query. HEAD_DIM is a macro.

__kernel void attend(__global const float* q, __global const float* k, __global const float* v,
                     __global float* o, int queries, int keys, int heads_per_kv, float scale,
                     int causal) {
  const int query = get_global_id(0), head = get_global_id(1);
  if (query >= queries) return;
  const size_t row = ((size_t)head * queries + query) * HEAD_DIM;
  const int seen = causal ? query + keys - queries + 1 : keys;
  float largest = -INFINITY, total = 0, sums[HEAD_DIM] = {0};
  for (int key = 0; key < seen; ++key) {
    const size_t at = ((size_t)(head / heads_per_kv) * keys + key) * HEAD_DIM;
    float score = 0;
    for (int i = 0; i < HEAD_DIM; ++i) score += q[row + i] * k[at + i];
    score *= scale;
    const float next = fmax(largest, score);
    const float decay = exp(largest - next), weight = exp(score - next);
    largest = next;
    total = total * decay + weight;
    for (int i = 0; i < HEAD_DIM; ++i) sums[i] = sums[i] * decay + weight * v[at + i];
  }
  for (int i = 0; i < HEAD_DIM; ++i) o[row + i] = seen > 0 ? sums[i] / total : 0;
}
