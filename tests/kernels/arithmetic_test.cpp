// The library's arithmetic, on the host and in its shaders' code.
#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <set>

#include "core/ticks.hpp"
#include "onegpu/device.hpp"
#include "vulkan/spirv.hpp"

namespace onegpu {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float nan = std::numeric_limits<float>::quiet_NaN();

double logistic(double x) { return 1 / (1 + std::exp(-x)); }

double by_libm(const Activation& activation, double x) {
  switch (activation.kind) {
    case ActivationKind::none:
      return x;
    case ActivationKind::relu:
      return std::max(x, 0.0);
    case ActivationKind::leaky_relu:
      return x < 0 ? activation.first * x : x;
    case ActivationKind::clip:
      return std::clamp<double>(x, activation.first, activation.second);
    case ActivationKind::sigmoid:
      return logistic(x);
    case ActivationKind::tanh:
      return std::tanh(x);
    case ActivationKind::silu:
      return x * logistic(x);
    case ActivationKind::hard_sigmoid:
      return std::clamp(activation.first * x + activation.second, 0.0, 1.0);
    case ActivationKind::hard_swish:
      return x * std::clamp(x / 6 + 0.5, 0.0, 1.0);
    case ActivationKind::gelu_erf:
      return x / 2 * std::erfc(-x / std::numbers::sqrt2);
    case ActivationKind::gelu_tanh:
      return x / 2 * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x)));
  }
  return nan;
}

std::vector<Activation> every_activation() {
  std::vector<Activation> all{{ActivationKind::clip, -1, 6}, {ActivationKind::leaky_relu, 0.3F}};
  for (std::size_t kind = 0; kind < activation_names.size(); ++kind) {
    all.push_back(Activation::with_defaults(static_cast<ActivationKind>(kind)));
  }
  return all;
}

TEST(Activations, AreAsAccurateAsPromisedOverTheWholeRange) {
  constexpr std::uint32_t prime_step = 16381;
  for (const Activation& activation : every_activation()) {
    for (std::uint32_t bits = 0; bits < std::bit_cast<std::uint32_t>(infinity);
         bits += prime_step) {
      for (const float x : {std::bit_cast<float>(bits), -std::bit_cast<float>(bits)}) {
        const double exact = by_libm(activation, x);
        const double error = std::abs(activate(activation, x) - exact);
        if (error <= activation_accuracy * std::max(1.0, std::abs(exact))) continue;
        FAIL() << name(activation.kind) << " of " << x << " is off by " << error;
      }
    }
  }
}

TEST(Activations, AreFiniteFarOutAndPassNaNOn) {
  for (const Activation& activation : every_activation()) {
    SCOPED_TRACE(name(activation.kind));
    for (const float x : {1e4F, -1e4F}) {
      EXPECT_FLOAT_EQ(activate(activation, x), static_cast<float>(by_libm(activation, x)));
    }
    EXPECT_TRUE(std::isnan(activate(activation, nan)));
    EXPECT_FALSE(std::isnan(activate(activation, infinity)));
    EXPECT_FALSE(std::isnan(activate(activation, -infinity)));
  }
}

/// A 16-bit format, as IEEE 754 defines one.
struct Format {
  DType type;
  int fraction_bits, bias;

  [[nodiscard]] std::uint16_t infinity_bits() const {
    return 0x7fff >> fraction_bits << fraction_bits;
  }

  /// Of bits with no sign. Those of infinity give the power of two that would come next.
  [[nodiscard]] double value(int bits) const {
    const int exponent = bits >> fraction_bits;
    const int fraction = bits - (exponent << fraction_bits);
    return std::ldexp(fraction + (exponent == 0 ? 0 : 1 << fraction_bits),
                      std::max(exponent, 1) - bias - fraction_bits);
  }
};

constexpr std::array formats{Format{DType::f16, 10, 15}, Format{DType::bf16, 7, 127}};

TEST(Halves, EveryPatternWidensToItsValue) {
  for (const Format& format : formats) {
    for (int bits = 0; bits < 0x10000; ++bits) {
      const float wide = widen(format.type, bits);
      const int magnitude = bits & 0x7fff;
      ASSERT_EQ(std::signbit(wide), bits != magnitude) << bits;
      ASSERT_EQ(std::isnan(wide), magnitude > format.infinity_bits()) << bits;
      ASSERT_EQ(std::isinf(wide), magnitude == format.infinity_bits()) << bits;
      if (std::isfinite(wide)) {
        ASSERT_EQ(std::abs(wide), format.value(magnitude)) << bits;
      }
    }
  }
}

TEST(Halves, EveryGapNarrowsToItsNearerEndAndItsMiddleToTheEvenOne) {
  for (const Format& format : formats) {
    for (int low = 0; low < format.infinity_bits(); ++low) {
      const auto start = static_cast<float>(format.value(low));
      const auto middle = static_cast<float>((format.value(low) + format.value(low + 1)) / 2);
      const std::array<std::pair<float, int>, 5> expectations{
          {{start, low},
           {std::nextafter(start, infinity), low},
           {std::nextafter(middle, 0.0F), low},
           {middle, low + low % 2},
           {std::nextafter(middle, infinity), low + 1}}};
      for (const auto& [value, bits] : expectations) {
        ASSERT_EQ(narrow(format.type, value), bits) << name(format.type) << " " << value;
        ASSERT_EQ(narrow(format.type, -value), bits | 0x8000) << name(format.type) << " " << -value;
      }
    }
  }
}

TEST(Halves, WhatIsTooLargeBecomesInfinityAndNoNaNDoes) {
  for (const Format& format : formats) {
    EXPECT_EQ(narrow(format.type, std::numeric_limits<float>::max()), format.infinity_bits());
    EXPECT_EQ(narrow(format.type, -infinity), format.infinity_bits() | 0x8000);
    for (const std::uint32_t bits : {0x7f800001U, 0x7fc00000U, 0x7fffffffU, 0xffffffffU}) {
      EXPECT_GT(narrow(format.type, std::bit_cast<float>(bits)) & 0x7fff, format.infinity_bits());
    }
  }
}

TEST(Ticks, ACounterMayWrapAtAnyWidth) {
  for (std::uint32_t width = 36; width <= 64; ++width) {
    const std::uint64_t last = ~std::uint64_t{0} >> (64 - width);
    EXPECT_EQ(ticks_between(100, 350, width), 250);
    EXPECT_EQ(ticks_between(last - 9, 5, width), 15) << width;
    EXPECT_EQ(ticks_between(0, last, width), last) << width;
  }
}

enum Opcode : std::uint32_t { decorate = 71, add = 129, subtract = 131, multiply = 133, dot = 148 };

/// The floating-point instructions of a module, by whether they have NoContraction.
struct Arithmetic {
  std::set<std::uint32_t> exact, loose;
};

Arithmetic arithmetic_of(const std::string& shader) {
  constexpr std::size_t header_words = 5;
  constexpr std::uint32_t no_contraction = 42;
  const std::vector<std::uint32_t> code = vk::module_for(shader, {});
  std::set<std::uint32_t> decorated;
  Arithmetic found;
  for (std::size_t at = header_words; at < code.size(); at += code[at] >> 16) {
    const std::uint32_t opcode = code[at] & 0xffff;
    if (opcode == decorate && code[at + 2] == no_contraction) decorated.insert(code[at + 1]);
    if (opcode == add || opcode == subtract || opcode == multiply || opcode == dot) {
      (decorated.contains(code[at + 2]) ? found.exact : found.loose).insert(opcode);
    }
  }
  return found;
}

/// The shaders that do the arithmetic of any deterministic plan of the problem.
void add_summing_shaders(const auto& problem, auto variants_of, std::set<std::string>& shaders) {
  const Capabilities device{.max_workgroup_invocations = 1024,
                            .max_shared_bytes = 1 << 16,
                            .subgroup_size = 32,
                            .storage_16bit = true};
  for (const VariantInfo& variant : variants_of(device)) {
    try {
      const Plan made = plan(problem, device, {Mode::deterministic, variant.name});
      for (const Dispatch& dispatch : made.dispatches) {
        if (dispatch.flops > 0) shaders.insert(dispatch.kernel.shader);
      }
    } catch (const Unsupported&) {
      continue;
    }
  }
}

TEST(Shaders, NoDeterministicSumMayBeFusedOrReordered) {
  std::set<std::string> shaders;
  add_summing_shaders(GemmProblem{64, 64, 8192}, gemm_variants, shaders);
  add_summing_shaders(GemmProblem{.m = 64, .n = 64, .k = 256, .experts = 4}, gemm_variants,
                      shaders);
  ConvProblem conv{1, 8, 16, 16, 8, 1, 1};
  add_summing_shaders(conv, conv_variants, shaders);
  conv.kernel_h = conv.kernel_w = 3;
  conv.groups = 8;
  add_summing_shaders(conv, conv_variants, shaders);
  EXPECT_GE(shaders.size(), 4);
  for (const std::string& shader : shaders) {
    const Arithmetic found = arithmetic_of(shader);
    EXPECT_THAT(found.exact, testing::IsSupersetOf({add, multiply})) << shader;
    // A product can only be fused into a sum that allows it.
    EXPECT_THAT(found.loose, testing::IsSubsetOf({multiply})) << shader;
  }
}

TEST(Shaders, ASumThatMayBeFusedIsSeen) {
  EXPECT_THAT(arithmetic_of("peaks/plain").loose, testing::Contains(add));
}

}  // namespace
}  // namespace onegpu
