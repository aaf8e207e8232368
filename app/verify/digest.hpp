// Hashes by which reports compare outputs. They never change; see docs/internals/test-data.md.
#pragma once

#include <string>

#include "arrays/array.hpp"

namespace onegpu::app {

/// Sixteen hexadecimal digits. Every NaN counts as the same one.
std::string digest(const Array& array);
/// Of the arrays in the order of their names.
std::string digest(const Arrays& arrays);

}  // namespace onegpu::app
