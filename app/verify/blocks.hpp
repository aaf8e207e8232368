// Which blocks of an output are compared with the reference.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "arrays/tensor.hpp"
#include "verify/compare.hpp"

namespace onegpu::app {

/// The side of a sample. Samples are centred on its multiples, so they straddle kernels' tiles.
inline constexpr std::uint64_t sample_side = 32;

std::vector<Block> all_blocks(const Extent& whole);

/// The sample that holds an element.
Block sample_around(const Extent& whole, std::uint64_t plane, std::uint64_t row,
                    std::uint64_t column);

/// Disjoint blocks of about `elements` elements, but no more than an eighth of a large output:
/// the corners of the first and last plane, places on the edges, and places anywhere. Further
/// blocks hold the `suspects`, which are indices of elements.
std::vector<Block> sample_blocks(const Extent& whole, double elements, std::uint64_t seed,
                                 std::span<const std::uint64_t> suspects);

/// A few blocks with wrong elements, from all over the output. The first is the largest.
std::vector<Block> blocks_with_errors(const Extent& whole, const Findings& findings);

}  // namespace onegpu::app
