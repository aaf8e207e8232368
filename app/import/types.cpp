#include "import/types.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "model/text.hpp"

namespace onegpu::app {
namespace {

constexpr auto other_names = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"s", "f32"},
    {"h", "f16"},
    {"i8", "s8"},
    {"int8", "s8"},
    {"signed_char", "s8"},
    {"uint8", "u8"},
    {"unsigned_char", "u8"},
    {"i32", "s32"},
    {"int32", "s32"},
});

constexpr auto types_we_lack = std::to_array<std::string_view>(
    {"d", "c", "z", "double", "tf32", "xf32", "bool", "int", "long", "f16_c", "bf16_c", "f32_c"});

/// With a digit after them, these start the name of a type: fp8, f8_e4m3, int4, q8_1, iq2_xs.
constexpr auto type_stems =
    std::to_array<std::string_view>({"fp", "bf", "bfp", "float", "int", "uint", "complex", "e", "q",
                                     "iq", "tq", "nf", "mxfp", "nvfp", "f", "i", "s", "u"});

/// Less rocBLAS's mark of a real type and PyTorch's namespaces.
std::string bare_name(std::string_view text) {
  std::string name = canonical_word(text);
  if (name.ends_with("_r")) name.resize(name.size() - 2);
  for (const std::string_view prefix : {"c10::", "torch."}) {
    if (name.starts_with(prefix)) name.erase(0, prefix.size());
  }
  const auto* other = std::ranges::find(other_names, name, [](auto& pair) { return pair.first; });
  return other == other_names.end() ? name : std::string(other->second);
}

bool is_our_type(std::string_view name) {
  try {
    parse_choice(name, type_names);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

/// "f8_e4m3" is a type, and "f61" a slip.
bool has_stem_and_width(std::string_view name) {
  constexpr auto widths =
      std::to_array<std::string_view>({"1", "2", "3", "4", "5", "6", "8", "16", "32", "64", "128"});
  const std::size_t start = std::min(name.find_first_of("0123456789"), name.size());
  const std::string_view rest = name.substr(start);
  const std::string_view width = rest.substr(0, rest.find_first_not_of("0123456789"));
  const bool is_short_float = name.substr(0, start) == "f" && width.size() == 1 && width < "4";
  return std::ranges::count(type_stems, name.substr(0, start)) > 0 &&
         std::ranges::count(widths, width) > 0 && !is_short_float;
}

[[noreturn]] void refuse_type(std::string_view name) {
  throw CannotRun(fmt::format("type {} is not supported", name));
}

/// Sets the key only where the type differs from what it is without it.
void set_if_other(std::string_view key, DType type, DType usual, ImportedRow& row) {
  if (type != usual) row.set(key, name(type));
}

void set_permissions(const RowTypes& types, ImportedRow& row) {
  if (types.narrow_to != Narrowing::none) row.permit("narrow_to", name(types.narrow_to));
  if (types.accumulate != DType::f32) row.permit("accumulate", name(types.accumulate));
}

}  // namespace

bool is_type_we_lack(std::string_view name) {
  const std::string bare = bare_name(name);
  return (std::ranges::count(types_we_lack, bare) > 0 || has_stem_and_width(bare)) &&
         !is_our_type(bare);
}

DType foreign_type(const Word& word) {
  if (is_type_we_lack(word.text)) refuse_type(word.text);
  const auto parse = [](std::string_view text) { return parse_choice(text, type_names); };
  return static_cast<DType>(parse_at({bare_name(word.text), word.place}, "type", parse));
}

DType logged_type(std::string_view name) {
  const std::string bare = bare_name(name);
  if (!is_our_type(bare)) refuse_type(name);
  return static_cast<DType>(parse_choice(bare, type_names));
}

void set_gemm_types(const RowTypes& types, ImportedRow& row) {
  row.set("dtype", name(types.left));
  set_if_other("dtype_b", types.right, types.left, row);
  set_if_other("dtype_c", types.output, DType::f32, row);
  set_permissions(types, row);
}

void set_conv_types(const RowTypes& types, ImportedRow& row) {
  for (const DType type : {types.left, types.right, types.output}) {
    if (is_floating(type)) continue;
    throw CannotRun(fmt::format("type {} is not supported for convolution", name(type)));
  }
  row.set("dtype", name(types.left));
  set_if_other("dtype_w", types.right, types.left, row);
  set_if_other("dtype_y", types.output, types.left, row);
  set_permissions(types, row);
}

void set_attention_types(const AttentionProblem& layer, ImportedRow& row) {
  row.set("dtype", name(layer.dtype));
  set_if_other("dtype_k", layer.type_k(), layer.dtype, row);
  set_if_other("dtype_v", layer.type_v(), layer.dtype, row);
  set_if_other("dtype_o", layer.dtype_o, DType::f32, row);
  set_if_other("dtype_mask", layer.dtype_mask, DType::f32, row);
  set_permissions({.narrow_to = layer.narrow_to, .accumulate = layer.accumulate}, row);
}

}  // namespace onegpu::app
