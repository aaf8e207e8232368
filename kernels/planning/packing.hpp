// Passes that bring an operand into the form that a loop reads fastest.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "planning/draft.hpp"
#include "planning/product.hpp"
#include "planning/view.hpp"

namespace onegpu::planning {

inline constexpr std::uint32_t packing_threads = 128;
inline constexpr std::uint64_t range_bytes = 8;  ///< Of a row that is scaled.

/// What an operand's values are to become.
struct Form {
  DType type = DType::f16;
  std::uint32_t planes = 1;
  bool scaled = false;  ///< Each row is scaled by a power of two, so that f32 fits into f16.
  Order order = Order::chunk_planes;  ///< Or along_k, in rows of whole cache lines.
};

/// An operand, and the passes that must run one after another before it is there.
struct Packed {
  View view;
  std::vector<Pass> passes;
  std::optional<Address> ranges;  ///< Of its rows, if they are scaled.
};

/// Adds the passes of both sides, so that those of one overlap with those of the other. Returns
/// the product of the packed operands.
Product add_packing(Draft& draft, Product product, const Packed& a, const Packed& b);

/// A matrix as aligned planes, in the form's order.
Packed as_planes(Draft& draft, const View& matrix, const Form& form);

/// Adds the pass that writes block-quantised weights out as `type`. Any other B stays as it is.
Product with_weights_decoded(Draft& draft, Product product, DType type);

// For the passes of other operands and forms.

/// Room for what is made from `source`: in scratch, or in the prepared operand if it is constant.
Address allocate_for(Draft& draft, const View& source, std::uint64_t matrix_bytes);
/// Room for so many rows and terms of each of the source's matrices.
View allocate_planes(Draft& draft, const View& source, const Form& form, std::uint64_t rows,
                     std::uint64_t k);
/// Adds the passes that find the range of each row of a matrix, and sets packed.ranges.
void find_ranges(Draft& draft, const View& matrix, Packed& packed);
PackingPass packing_interface(const View& source, const View& target,
                              const std::optional<Address>& ranges = {});

}  // namespace onegpu::planning
