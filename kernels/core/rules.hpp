// The rules that the problems of all operations share. Each throws InvalidArgument.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "onegpu/types.hpp"

namespace onegpu {

/// No field and no tensor's extent goes beyond this, so a few of them add up without wrapping.
inline constexpr std::uint64_t max_elements = std::uint64_t{1} << 56;

struct Field {
  const char* name;
  std::uint64_t value;
};

/// Throws "NAME is VALUE, but RULE".
[[noreturn]] void refuse(const Field& field, const std::string& rule);

/// Each field lies between `least` and max_elements.
void require_at_least(std::uint64_t least, std::initializer_list<Field> fields);

/// Throws "FIELD is VALUE, but RULE".
[[noreturn]] void refuse(const char* field, std::string_view value, const std::string& rule);

void require_floating(const char* field, DType type);
void require_valid_sums(DType accumulate);
/// A permission to lose precision is refused in deterministic mode.
void require_permitted(Mode mode, Narrowing narrow_to, DType accumulate);

void require_finite(const char* name, float value);
void require_valid(const Activation& activation);

/// The product of the fields; blames the largest if it is beyond max_elements.
std::uint64_t checked_product(std::initializer_list<Field> factors);

}  // namespace onegpu
