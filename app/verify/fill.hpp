// Generated data. Each element depends only on the seed, the tensor's name, the kind of fill and
// its own index; with Fill::special, also on the tensor's size.
#pragma once

#include <cstdint>

#include "ops/operation.hpp"

namespace onegpu::app {

/// With `fits_f16`, the values stay within the range of f16 whatever the tensor's type.
Array generate(const Tensor& tensor, Fill fill, std::uint64_t seed, bool fits_f16 = false);

/// The raw data of a pass that does not take the case's fill.
Array generate(const Tensor& tensor, PassRun run, std::uint64_t seed);

}  // namespace onegpu::app
