// C = alpha * A B + beta * C in tiles of shared memory. The file is a whole program, as nvcc builds
// it. gemm.yaml runs only its kernel.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

template <int Tile>
__global__ void product(int m, int n, int k, float alpha, const float* a, const float* b,
                        float beta, float* c) {
  __shared__ float a_tile[Tile][Tile], b_tile[Tile][Tile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * Tile + y, column = blockIdx.x * Tile + x;
  float sum = 0;
  for (int start = 0; start < k; start += Tile) {
    a_tile[y][x] = row < m && start + x < k ? a[size_t(row) * k + start + x] : 0;
    b_tile[y][x] = start + y < k && column < n ? b[size_t(start + y) * n + column] : 0;
    __syncthreads();
    for (int i = 0; i < Tile; ++i) sum += a_tile[y][i] * b_tile[i][x];
    __syncthreads();
  }
  if (row >= m || column >= n) return;
  float& output = c[size_t(row) * n + column];
  output = beta == 0 ? alpha * sum : alpha * sum + beta * output;
}

int main() {
  constexpr int side = 256, tile = 16;
  std::vector<float> values(side * side, 1);
  const size_t bytes = values.size() * sizeof(float);
  float *ones, *result;
  cudaMalloc(&ones, bytes);
  cudaMalloc(&result, bytes);
  cudaMemcpy(ones, values.data(), bytes, cudaMemcpyHostToDevice);
  const dim3 grid(side / tile, side / tile), block(tile, tile);
  product<tile><<<grid, block>>>(side, side, side, 1, ones, ones, 0, result);
  cudaMemcpy(values.data(), result, bytes, cudaMemcpyDeviceToHost);
  std::printf("%g\n", values[0]);
}
