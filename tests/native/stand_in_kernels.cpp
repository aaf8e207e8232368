#include "stand_in_kernels.hpp"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstring>
#include <thread>

namespace stand_in {
namespace {

template <typename T>
T argument(const Launch& launch, std::size_t index) {
  T value{};
  std::memcpy(&value, launch.arguments.at(index).data(), sizeof(T));
  return value;
}

template <typename T>
T* variable(const Launch& launch, const std::string& name) {
  return reinterpret_cast<T*>(launch.variables->at(name).data());
}

/// As examples/cuda/gemm.cu, as far as its threads reach.
bool product(const Launch& launch) {
  const auto [m, n, k] =
      std::array{argument<int>(launch, 0), argument<int>(launch, 1), argument<int>(launch, 2)};
  const auto alpha = argument<float>(launch, 3);
  const auto* a = argument<const float*>(launch, 4);
  const auto* b = argument<const float*>(launch, 5);
  const auto beta = argument<float>(launch, 6);
  auto* c = argument<float*>(launch, 7);
  for (int row = 0; row < std::min<int>(m, launch.grid[1] * launch.block[1]); ++row) {
    for (int column = 0; column < std::min<int>(n, launch.grid[0] * launch.block[0]); ++column) {
      float sum = 0;
      for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + column];
      c[row * n + column] = alpha * sum + (beta == 0 ? 0 : beta * c[row * n + column]);
    }
  }
  return true;
}

bool counting(const Launch& launch) {
  ++*variable<int>(launch, "calls");
  return product(launch);
}

/// Of one output, with the parameters that test_cuda.py gives it. Each must have its known value.
bool typed(const Launch& launch) {
  struct Vector {
    int length;
    const float* values;
  };
  const auto a = argument<Vector>(launch, 0);
  const auto* b = variable<double>(launch, "column");
  float sum = 0;
  for (int i = 0; i < a.length; ++i) sum += a.values[i] * static_cast<float>(b[i]);
  *argument<double*>(launch, 1) = sum;
  return argument<void*>(launch, 2) == nullptr &&
         argument<std::uint64_t>(launch, 3) == 1ULL << 40 && argument<short>(launch, 4) == -2 &&
         argument<double>(launch, 5) == 3 && argument<bool>(launch, 6) &&
         argument<std::uint16_t>(launch, 7) == 0x3800 && argument<int>(launch, 8) == 1 &&
         launch.shared_bytes == 100'000;
}

bool wild(const Launch& /*launch*/) { return false; }

bool arithmetic(const Launch& /*launch*/) {
  std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return true;
}

}  // namespace

const std::vector<Kernel>& kernels() {
  static const std::vector<Kernel> all{{"product", {4, 4, 4, 4, 8, 8, 4, 8}, product},
                                       {"counting", {4, 4, 4, 4, 8, 8, 4, 8}, counting},
                                       {"typed", {16, 8, 8, 8, 2, 8, 1, 2, 4}, typed},
                                       {"arithmetic", {8, 4}, arithmetic},
                                       {"", {}, wild}};
  return all;
}

Variables new_variables() {
  return {{"calls", std::vector<std::byte>(4)}, {"column", std::vector<std::byte>(8 * 64)}};
}

}  // namespace stand_in
