// DType types, modes and activations.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace onegpu {

/// Each has a row in type_table. The block types have ggml's names and bytes.
enum class DType {
  f32,
  f16,
  bf16,
  s8,
  u8,
  s32,
  q4_0,
  q4_1,
  q5_0,
  q5_1,
  q8_0,
  q2_k,
  q3_k,
  q4_k,
  q5_k,
  q6_k,
  iq4_nl,
  mxfp4,
  iq4_xs,
  iq3_s,
  iq3_xxs,
  iq2_s,
  iq2_xs,
  iq2_xxs,
  iq1_s,
  iq1_m,
  nvfp4,
  q1_0,
  q2_0,
  tq1_0,
  tq2_0,
};

enum class TypeKind { floating, integer, block };

/// What the codes of a block type stand for, before they are scaled.
enum class Levels {
  linear,     ///< Themselves, less a bias. A decoder may first look several up in a grid.
  code_book,  ///< Entries of a table.
  e2m1,       ///< Floats of four bits.
};

/// What kernels need to know of a block type, besides how to unpack its bytes.
struct BlockCoding {
  /// The stretch of a block over which the weights of the same bytes are spread.
  std::uint32_t span = 32;
  Levels levels = Levels::linear;
  /// The words of shared memory that its code book or its grid takes.
  std::uint32_t code_book_words = 0;
  /// A weight is its level times a scale that f16 arithmetic can multiply.
  bool scales_in_f16 = false;
  std::uint32_t scale_span = 32;  ///< At least so many neighbours have the same scale.
  bool has_minimums = false;      ///< With each scale comes a number that is added.
};

struct TypeTraits {
  std::string_view name;
  TypeKind kind = TypeKind::floating;
  std::uint32_t block_elements = 1;  ///< Elements that are stored together.
  std::uint32_t block_bytes = 0;
  /// Significant bits of a float or an integer, or of a block's code.
  std::uint32_t precision = 0;
  BlockCoding coding;
};

// clang-format off
/// In the order of DType.
inline constexpr auto type_table = std::to_array<TypeTraits>({
    {"f32", TypeKind::floating, 1, 4, 24},
    {"f16", TypeKind::floating, 1, 2, 11},
    {"bf16", TypeKind::floating, 1, 2, 8},
    {"s8", TypeKind::integer, 1, 1, 7},
    {"u8", TypeKind::integer, 1, 1, 8},
    {"s32", TypeKind::integer, 1, 4, 31},
    {"q4_0", TypeKind::block, 32, 18, 4, {.scales_in_f16 = true}},
    {"q4_1", TypeKind::block, 32, 20, 4, {.has_minimums = true}},
    {"q5_0", TypeKind::block, 32, 22, 5, {.scales_in_f16 = true}},
    {"q5_1", TypeKind::block, 32, 24, 5, {.has_minimums = true}},
    {"q8_0", TypeKind::block, 32, 34, 8, {.scales_in_f16 = true}},
    {"q2_k", TypeKind::block, 256, 84, 2, {.span = 128, .scale_span = 16, .has_minimums = true}},
    {"q3_k", TypeKind::block, 256, 110, 3, {.span = 128, .scale_span = 16}},
    {"q4_k", TypeKind::block, 256, 144, 4, {.span = 64, .has_minimums = true}},
    {"q5_k", TypeKind::block, 256, 176, 5, {.span = 64, .has_minimums = true}},
    {"q6_k", TypeKind::block, 256, 210, 6, {.span = 128, .scale_span = 16}},
    {"iq4_nl", TypeKind::block, 32, 18, 4, {.levels = Levels::code_book, .code_book_words = 16}},
    {"mxfp4", TypeKind::block, 32, 17, 4, {.levels = Levels::e2m1, .scales_in_f16 = true}},
    {"iq4_xs", TypeKind::block, 256, 136, 4, {.levels = Levels::code_book, .code_book_words = 16}},
    {"iq3_s", TypeKind::block, 256, 110, 4, {.code_book_words = 512}},
    {"iq3_xxs", TypeKind::block, 256, 98, 4, {.code_book_words = 256}},
    {"iq2_s", TypeKind::block, 256, 82, 3, {.code_book_words = 2048, .scale_span = 16}},
    {"iq2_xs", TypeKind::block, 256, 74, 3, {.code_book_words = 1024, .scale_span = 16}},
    {"iq2_xxs", TypeKind::block, 256, 66, 3, {.code_book_words = 512}},
    {"iq1_s", TypeKind::block, 256, 50, 2, {.code_book_words = 2048}},
    {"iq1_m", TypeKind::block, 256, 56, 2, {.code_book_words = 2048, .scale_span = 16}},
    {"nvfp4", TypeKind::block, 64, 36, 4,
     {.levels = Levels::e2m1, .scales_in_f16 = true, .scale_span = 16}},
    {"q1_0", TypeKind::block, 128, 18, 1, {.scales_in_f16 = true}},
    {"q2_0", TypeKind::block, 64, 18, 2, {.scales_in_f16 = true}},
    {"tq1_0", TypeKind::block, 256, 54, 2, {.scales_in_f16 = true}},
    {"tq2_0", TypeKind::block, 256, 66, 2, {.span = 128, .scales_in_f16 = true}},
});
// clang-format on

constexpr const TypeTraits& traits(DType type) { return type_table.at(static_cast<size_t>(type)); }
constexpr bool is_floating(DType type) { return traits(type).kind == TypeKind::floating; }
constexpr bool is_integer(DType type) { return traits(type).kind == TypeKind::integer; }
constexpr bool is_block(DType type) { return traits(type).kind == TypeKind::block; }

/// The bytes of one element, or of one block.
constexpr std::uint64_t size_of(DType type) { return traits(type).block_bytes; }
/// The bytes of so many elements, which are a whole number of blocks.
constexpr std::uint64_t bytes_of(DType type, std::uint64_t elements) {
  return elements / traits(type).block_elements * size_of(type);
}

/// What a fast kernel may round its inputs to. tf32 has the precision of f16 and the range of f32.
/// q8 permits all that f16 does, and rounding A to 8 bits with a scale for each 32 terms.
enum class Narrowing { none, tf32, f16, bf16, q8 };

constexpr bool permits_f16(Narrowing to) { return to == Narrowing::f16 || to == Narrowing::q8; }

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
inline constexpr auto type_names = [] {
  std::array<std::string_view, type_table.size()> names;
  for (size_t i = 0; i < names.size(); ++i) names.at(i) = type_table.at(i).name;
  return names;
}();
/// The floating-point types, which come first.
inline constexpr std::array<std::string_view, 3> dtype_names{type_names[0], type_names[1],
                                                             type_names[2]};
inline constexpr auto narrowing_names =
    std::to_array<std::string_view>({"none", "tf32", "f16", "bf16", "q8"});
inline constexpr std::array<std::string_view, 2> mode_names{"fast", "deterministic"};
inline constexpr std::array<std::string_view, 11> activation_names{
    "none", "relu",         "leaky-relu", "clip",     "sigmoid",  "tanh",
    "silu", "hard-sigmoid", "hard-swish", "gelu-erf", "gelu-tanh"};

constexpr std::string_view name(DType type) { return traits(type).name; }
constexpr std::string_view name(Narrowing narrowing) {
  return narrowing_names.at(static_cast<size_t>(narrowing));
}
constexpr std::string_view name(Mode mode) { return mode_names.at(static_cast<size_t>(mode)); }
constexpr std::string_view name(ActivationKind kind) {
  return activation_names.at(static_cast<size_t>(kind));
}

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
