// Passes that bring matrices into the forms that matrix units read fastest.
#pragma once

#include <cstdint>

#include "ops/draft.hpp"
#include "ops/product.hpp"
#include "ops/variant.hpp"

namespace onegpu::ops {

/// Plain f32 is the more accurate below this k, so splitting is not chosen by default there.
inline constexpr std::uint64_t least_split_k = 128;

/// A pass over one operand alone sees it as A.
Product side_a(const Product& product);
Product side_b(const Product& product);

/// Adds the passes that find the range of each row of both sides, and sets their ranges_a.
void add_ranges(Draft& draft, Product& a, Product& b);

/// Room for the side's batch of matrices as chunk planes. f32 takes two planes.
Matrix allocate_planes(Draft& draft, const Product& side, std::uint64_t rows, std::uint64_t k);

/// `product` with packed operands in place of its own; for f32, as the product of their parts.
Product with_planes(Product product, const Matrix& a, const Matrix& b);

/// Adds all passes of a product of two matrices, packing them first if the variant does.
void add_matrix_product(Draft& draft, Product product, const Variant& variant);

}  // namespace onegpu::ops
