#include <cstdio>
#include "own.cuh"
#define KERNEL __global__ void
namespace outer {
struct Sizes {
  int m, n, k;
};
__constant__ float weights[9];
/* A comment. */
template <typename T, int TILE = 16>
KERNEL __launch_bounds__(256) product(const T* __restrict__ a, T* c, Sizes sizes, float alpha) {
  extern __shared__ float staged[];
  c[blockIdx.y * TILE + threadIdx.x] = alpha * a[0] * weights['\0'];  // Another.
}
}  // namespace outer
extern "C" {
int main() {
  std::puts(R"x(")x");
  outer::product<float><<<1, 1>>>(0, 0, {}, 1'000);
}
}
