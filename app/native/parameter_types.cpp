#include "native/parameter_types.hpp"

#include <algorithm>
#include <array>
#include <regex>

namespace onegpu::app {
namespace {

using enum ParameterType::Kind;

struct Scalar {
  std::string_view name;
  ParameterType::Kind kind;
  std::uint64_t bytes;
  std::string_view real_type;
};

constexpr auto scalars = std::to_array<Scalar>({
    {"char", signed_integer, 1},
    {"short", signed_integer, 2},
    {"int", signed_integer, 4},
    {"long", signed_integer, 8},
    {"uchar", unsigned_integer, 1},
    {"ushort", unsigned_integer, 2},
    {"uint", unsigned_integer, 4},
    {"ulong", unsigned_integer, 8},
    {"half", real, 2, "f16"},
    {"float", real, 4, "f32"},
    {"double", real, 8, "f64"},
    {"__half", real, 2, "f16"},
    {"__nv_bfloat16", real, 2, "bf16"},
    {"bool", boolean, 1},
});

/// In OpenCL's spelling, and with no qualifiers, stars or spaces.
std::string bare_name(std::string_view name) {
  static const std::regex noise(R"(\b(const|volatile|restrict|signed)\b|\blong(?= long)|[* ])");
  static const std::regex long_form("^unsigned");
  return std::regex_replace(std::regex_replace(std::string(name), noise, ""), long_form, "u");
}

}  // namespace

ParameterType parameter_type(std::string_view name) {
  ParameterType type{std::string(name)};
  const std::string bare = bare_name(name);
  if (name.ends_with('*')) type.kind = pointer;
  for (const Scalar& scalar : scalars) {
    const bool is_vector =
        bare.starts_with(scalar.name) &&
        bare.find_first_not_of("123468", scalar.name.size()) == std::string::npos;
    if (type.kind == pointer && is_vector) type.real_type = scalar.real_type;
    if (type.kind != pointer && bare == scalar.name) {
      return {type.name, scalar.kind, scalar.bytes, std::string(scalar.real_type)};
    }
  }
  return type;
}

std::optional<std::string_view> scalar_name(ParameterType::Kind kind, std::uint64_t bytes) {
  const auto found = std::ranges::find_if(
      scalars, [&](const Scalar& scalar) { return scalar.kind == kind && scalar.bytes == bytes; });
  return found == scalars.end() ? std::nullopt : std::optional(found->name);
}

}  // namespace onegpu::app
