#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "onegpu/attention.hpp"
#include "onegpu/types.hpp"

namespace onegpu {
namespace {

// What the shared source expects of GLSL.
#define DEVICE
using uint = std::uint32_t;
float mul(float a, float b) { return a * b; }
float add(float a, float b) { return a + b; }
uint floatBitsToUint(float x) { return std::bit_cast<uint>(x); }   // NOLINT(*-naming)
float uintBitsToFloat(uint x) { return std::bit_cast<float>(x); }  // NOLINT(*-naming)

#include "common/activation.glsl"
// It builds on those.
#include "attention/softmax.glsl"

static_assert(GELU_TANH == static_cast<uint>(ActivationKind::gelu_tanh));

}  // namespace

Activation Activation::with_defaults(ActivationKind kind) {
  using Limits = std::numeric_limits<float>;
  switch (kind) {
    case ActivationKind::leaky_relu:
      return {kind, 0.01F};
    case ActivationKind::clip:
      return {kind, Limits::lowest(), Limits::max()};
    case ActivationKind::hard_sigmoid:
      return {kind, 0.2F, 0.5F};
    default:
      return {kind};
  }
}

float activate(const Activation& activation, float x) {
  const auto kind = static_cast<uint>(activation.kind);
  return IS_SMOOTH(kind) ? smooth_activation(kind, x)
                         : piecewise_activation(kind, activation.first, activation.second, x);
}

float softmax_decay(float x) { return std::isnan(x) ? x : decay(x); }

float softmax_reciprocal(float x) { return reciprocal_of_sum(x); }

float alibi_slope(const AttentionProblem& problem, std::uint64_t head) {
  const auto leading_heads = static_cast<uint>(std::bit_floor(problem.heads));
  return slope_of_head(problem.alibi / static_cast<float>(leading_heads), leading_heads,
                       static_cast<uint>(head));
}

}  // namespace onegpu
