#include "ops/formula.hpp"

#include <algorithm>
#include <cmath>

#include "onegpu/detail/parallel.hpp"
#include "onegpu/detail/rounding.hpp"
#include "ops/eight_bits.hpp"

namespace onegpu::app {

std::uint64_t Factor::index_of(std::uint64_t line, std::uint64_t k) const {
  std::uint64_t index = 0;
  for (const FactorAxis& axis : axes) {
    const std::uint64_t position =
        (axis.terms == 0 ? line / axis.lines : k / axis.terms) % axis.size;
    index = index * axis.size + (axis.falling ? axis.size - 1 - position : position);
  }
  return index;
}

void Addend::read(const Arrays& inputs, const Extent& whole, const Block& block, std::uint64_t i,
                  float* out) const {
  const Array& array = inputs.at(tensor);
  if (per == Per::row) {
    array.read((block.plane * whole.rows + block.row + i) % array.size(), 0, block.columns, out);
  } else if (per == Per::column) {
    array.read(block.column, 1, block.columns, out);
  } else if (per == Per::column_of_expert) {
    const std::uint64_t expert = inputs.at("ids").bits(block.row + i);
    array.read(expert * whole.columns + block.column, 1, block.columns, out);
  } else {
    array.read(whole.index(block, i), whole.column_step(), block.columns, out);
  }
}

std::uint64_t Formula::right_plane(const Arrays& inputs, std::uint64_t plane,
                                   std::uint64_t row) const {
  return routed ? inputs.at("ids").bits(row) : plane;
}

bool Formula::has_epilogue() const {
  return alpha != 1 || scales || !addends.empty() || activation.kind != ActivationKind::none;
}

bool Formula::is_plain() const {
  return (alpha == 0 || alpha == 1) && activation.kind == ActivationKind::none &&
         std::ranges::all_of(addends, [](const Addend& addend) { return addend.scale == 1; });
}

bool Formula::sums_signs_exactly() const {
  if (may_round_to_8_bits(*this)) return accumulate == DType::f32 && depth <= most_marked_signs;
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

void zero_terms(Arrays& inputs, const Factor& factor,
                const std::function<bool(std::uint64_t, std::uint64_t)>& keep) {
  Array& array = inputs.at(factor.tensor);
  const FactorAxis last = factor.axes.back();
  const auto zero_rows = [&](std::uint64_t begin, std::uint64_t end) {
    for (std::uint64_t row = begin; row < end; ++row) {
      std::uint64_t line = 0;
      std::uint64_t term = 0;
      std::uint64_t rest = row;
      for (auto axis = factor.axes.rbegin() + 1; axis != factor.axes.rend(); ++axis) {
        line += rest % axis->size * axis->lines;
        term += axis->term_at(rest % axis->size);
        rest /= axis->size;
      }
      for (std::uint64_t i = 0; i < last.size; ++i) {
        if (!keep(line + i * last.lines, term + last.term_at(i))) {
          array.set_bits(row * last.size + i, 0);
        }
      }
    }
  };
  parallel_ranges(array.size() / last.size, divide_up(1U << 16, last.size), zero_rows);
}

void keep_terms(Arrays& inputs, const Factor& factor,
                const std::function<std::vector<KeptTerm>(std::uint64_t)>& terms_of) {
  Array& array = inputs.at(factor.tensor);
  std::uint64_t lines = 1;
  std::uint64_t matrix_size = 1;
  for (const FactorAxis& axis : factor.axes) {
    lines *= axis.terms == 0 ? axis.size : 1;
    matrix_size *= axis.size;
  }
  Array kept(array.element(), array.shape());
  kept.clear();
  parallel_ranges(lines, 1024, [&](std::uint64_t begin, std::uint64_t end) {
    for (std::uint64_t line = begin; line < end; ++line) {
      for (const KeptTerm& term : terms_of(line)) {
        for (auto i = factor.index_of(line, term.k); i < array.size(); i += matrix_size) {
          kept.set(i, term.factor * array.get(i));
        }
      }
    }
  });
  array = std::move(kept);
}

void mirror_ends(Array& array, std::uint64_t length, std::uint64_t step, std::uint64_t count,
                 float sign) {
  if (count == 0) return;
  const std::uint64_t stretch = length * step;
  const auto mirror = [&](std::uint64_t begin, std::uint64_t end) {
    for (std::uint64_t start = begin * stretch; start < end * stretch; start += stretch) {
      for (std::uint64_t i = start; i < start + count * step; ++i) {
        array.set(i + (length - count) * step, sign * array.get(i));
      }
    }
  };
  parallel_ranges(array.size() / stretch, divide_up(1U << 16, stretch), mirror);
}

}  // namespace onegpu::app
