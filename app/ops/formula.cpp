#include "ops/formula.hpp"

#include <algorithm>
#include <cmath>

#include "ops/parallel.hpp"

namespace onegpu::app {

void Addend::read(const Arrays& inputs, const Extent& whole, const Block& block, std::uint64_t i,
                  float* out) const {
  const Array& array = inputs.at(tensor);
  if (per == Per::row) {
    array.read((block.plane * whole.rows + block.row + i) % array.size(), 0, block.columns, out);
  } else {
    array.read(per == Per::column ? block.column : block.row_start(whole, i), 1, block.columns,
               out);
  }
}

bool Formula::has_epilogue() const {
  return alpha != 1 || scales || !addends.empty() || activation.kind != ActivationKind::none;
}

bool Formula::sums_signs_exactly() const {
  return accumulate == DType::f32 ||
         (!is_block(right.type) && depth <= most_signs_within(accumulate));
}

double Formula::curve_spread() const {
  constexpr double usual = 2;
  const double first = activation.first;
  const double second = activation.second;
  double outermost = 0;
  const auto bend_at = [&](double x) {
    // A limit beyond this stands for none.
    if (std::abs(x) < 0x1p14) outermost = std::max(outermost, std::abs(x));
  };
  if (activation.kind == ActivationKind::clip) {
    bend_at(first);
    bend_at(second);
  } else if (activation.kind == ActivationKind::hard_sigmoid && first != 0) {
    bend_at(-second / first);
    bend_at((1 - second) / first);
  }
  return outermost > 0 ? std::max(outermost / 2, 0x1p-8) : usual;
}

std::uint64_t most_signs_within(DType type) {
  const auto root = static_cast<std::uint64_t>(largest_exact_integer(type) / 8);
  return root * root;
}

void zero_terms(Arrays& inputs, const Factor& factor, std::uint64_t depth,
                const std::function<bool(std::uint64_t, std::uint64_t)>& keep) {
  Array& array = inputs.at(factor.tensor);
  const std::uint64_t length = factor.term_by_term ? factor.lines : depth;
  const auto zero_rows = [&](std::uint64_t begin, std::uint64_t end) {
    for (std::uint64_t row = begin; row < end; ++row) {
      const std::uint64_t across = row % (factor.term_by_term ? depth : factor.lines);
      for (std::uint64_t along = 0; along < length; ++along) {
        if (!(factor.term_by_term ? keep(along, across) : keep(across, along))) {
          array.set_bits(row * length + along, 0);
        }
      }
    }
  };
  parallel_ranges(array.size() / length, ceil_div(1U << 16, length), zero_rows);
}

}  // namespace onegpu::app
