// Element types, modes and activations.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace onegpu {

enum class DType { f32, f16, bf16 };

enum class Mode {
  fast,           ///< Any order and matrix units, with f32 accumulation.
  deterministic,  ///< The bits of the textbook f32 loop, on every device.
};

enum class ActivationKind {
  none,
  relu,
  leaky_relu,
  clip,
  sigmoid,
  tanh,
  silu,
  hard_sigmoid,
  hard_swish,
  gelu_erf,
  gelu_tanh,
};

// The names that users see, in the order of each enumeration.
inline constexpr std::array<std::string_view, 3> dtype_names{"f32", "f16", "bf16"};
inline constexpr std::array<std::string_view, 2> mode_names{"fast", "deterministic"};
inline constexpr std::array<std::string_view, 11> activation_names{
    "none", "relu",         "leaky-relu", "clip",     "sigmoid",  "tanh",
    "silu", "hard-sigmoid", "hard-swish", "gelu-erf", "gelu-tanh"};

constexpr std::string_view name(DType type) { return dtype_names.at(static_cast<size_t>(type)); }
constexpr std::string_view name(Mode mode) { return mode_names.at(static_cast<size_t>(mode)); }
constexpr std::string_view name(ActivationKind kind) {
  return activation_names.at(static_cast<size_t>(kind));
}

constexpr std::uint64_t size_of(DType type) { return type == DType::f32 ? 4 : 2; }

struct Activation {
  ActivationKind kind = ActivationKind::none;
  float first = 0;   ///< leaky-relu and hard-sigmoid: the slope. clip: the lower limit.
  float second = 0;  ///< hard-sigmoid: the offset. clip: the upper limit.

  /// The activation with ONNX's default constants.
  static Activation with_defaults(ActivationKind kind);
  bool operator==(const Activation&) const = default;
};

/// The routine of adds and multiplies that the kernels run, with the same bits.
float activate(const Activation& activation, float x);

/// For the smooth activations, |activate(x) - exact| <= activation_accuracy * max(1, |exact|).
inline constexpr double activation_accuracy = 0x1p-21;

/// The bits of `value` in f16 or bf16, rounded to nearest even.
std::uint16_t narrow(DType type, float value);
/// The value of f16 or bf16 bits.
float widen(DType type, std::uint16_t bits);

}  // namespace onegpu
