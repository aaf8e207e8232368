// C = alpha * A B + beta * C, in square tiles of local memory that the host sizes.

__kernel void product(int m, int n, int k, float alpha, __global const float* a,
                      __global const float* b, float beta, __global float* c,
                      __local float* a_tile, __local float* b_tile) {
  const int tile = get_local_size(0), x = get_local_id(0), y = get_local_id(1);
  const int column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int start = 0; start < k; start += tile) {
    a_tile[y * tile + x] = row < m && start + x < k ? a[(size_t)row * k + start + x] : 0;
    b_tile[y * tile + x] = start + y < k && column < n ? b[(size_t)(start + y) * n + column] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < tile; ++i) sum += a_tile[y * tile + i] * b_tile[i * tile + x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (row >= m || column >= n) return;
  __global float* output = c + (size_t)row * n + column;
  *output = beta == 0 ? alpha * sum : alpha * sum + beta * *output;
}
