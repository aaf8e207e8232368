// Attention with an online softmax. A warp has one query, and its lanes share a head's elements.
#include <cuda_fp16.h>

#ifdef DTYPE_F16
using Element = half;
#else
using Element = float;
#endif

constexpr int lanes = 32;

template <int HeadDim>
__global__ void attend(const Element* q, const Element* k, const Element* v, float* o, int queries,
                       int keys, int heads_per_kv, float scale, bool causal) {
  constexpr int own = HeadDim / lanes;
  const int query = blockIdx.x * blockDim.y + threadIdx.y, head = blockIdx.y;
  if (query >= queries) return;
  const size_t row = (size_t(head) * queries + query) * HeadDim + threadIdx.x;
  const size_t first_key = size_t(head / heads_per_kv) * keys * HeadDim + threadIdx.x;
  const int seen = causal ? query + keys - queries + 1 : keys;
  float largest = -INFINITY, total = 0, sums[own] = {};
  for (int key = 0; key < seen; ++key) {
    const size_t at = first_key + size_t(key) * HeadDim;
    float score = 0;
    for (int i = 0; i < own; ++i) score += float(q[row + i * lanes]) * float(k[at + i * lanes]);
    for (int step = lanes / 2; step > 0; step /= 2) score += __shfl_xor_sync(~0U, score, step);
    score *= scale;
    const float next = fmaxf(largest, score);
    const float decay = expf(largest - next), weight = expf(score - next);
    largest = next;
    total = total * decay + weight;
    for (int i = 0; i < own; ++i) sums[i] = sums[i] * decay + weight * float(v[at + i * lanes]);
  }
  for (int i = 0; i < own; ++i) o[row + i * lanes] = seen > 0 ? sums[i] / total : 0;
}
