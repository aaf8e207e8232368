// The words of a user's shader's push constants.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <string>
#include <type_traits>
#include <vector>

#include "onegpu/error.hpp"

namespace onegpu::app {

/// Throws Unsupported for an integer beyond 32 bits.
template <typename T>
std::uint32_t parameter_word(T value) {
  if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<std::uint32_t>(value);
  } else {
    const auto number = static_cast<std::uint64_t>(value);
    if (number > std::numeric_limits<std::uint32_t>::max()) {
      throw Unsupported(std::to_string(number) + " does not fit a shader's 32-bit parameters");
    }
    return static_cast<std::uint32_t>(number);
  }
}

template <typename... Values>
std::vector<std::uint32_t> parameter_words(Values... values) {
  return {parameter_word(values)...};
}

}  // namespace onegpu::app
