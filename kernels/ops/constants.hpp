// The specialization constants of the GEMM and convolution shaders, from the list that they
// include.
#pragma once

#include <cstdint>
#include <vector>

// NOLINTBEGIN(*-macro-usage,*-macro-parentheses,*-identifier-naming): the shaders' own names
namespace onegpu::ops {

#define CONSTANT(id, name, value)
#define VALUE(name, value) inline constexpr std::uint32_t name = value;
#include "common/constants.inc"
#undef CONSTANT
#undef VALUE
#define VALUE(name, value)

struct Constants {
#define CONSTANT(id, name, value) std::uint32_t name = value;
#include "common/constants.inc"
#undef CONSTANT

  /// In the order of their ids.
  [[nodiscard]] std::vector<std::uint32_t> values() const {
    return {
#define CONSTANT(id, name, value) name,
#include "common/constants.inc"
#undef CONSTANT
    };
  }
};
#undef VALUE

}  // namespace onegpu::ops
// NOLINTEND(*-macro-usage,*-macro-parentheses,*-identifier-naming)
