// Sums that wait in scratch for another dispatch. They lie in layers of m rows, each row padded to
// whole quads.
#pragma once

#include <cstdint>

#include "planning/draft.hpp"
#include "planning/product.hpp"

namespace onegpu::planning {

std::uint64_t partial_sums_bytes(const Product& product, std::uint64_t layers);

/// The same product, with its sums stored as they are, in so many layers for each matrix.
Product into_partial_sums(Draft& draft, Product product, std::uint64_t layers);

/// Adds up so many layers in order, and stores the product's outputs. With none, each sum is zero.
Pass adding_pass(const Draft& draft, const Product& product, const Address& partial_sums,
                 std::uint64_t slices);
double adding_cycles(const Draft& draft, const Product& product, std::uint64_t slices);

}  // namespace onegpu::planning
