#include "ops/contraction.hpp"

#include <algorithm>
#include <cmath>

#include "ops/parallel.hpp"
#include "ops/random.hpp"

namespace onegpu::app {
namespace {

/// Reading, bounding and comparing one element takes about as long as this many multiply-adds.
constexpr double element_overhead = 128;
/// With fewer rows than this, the time goes into reading the right matrix.
constexpr double rows_to_hide_reading = 32;

}  // namespace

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

double Contraction::flops() const {
  if (formula_.alpha == 0) return 0;
  return 2 * static_cast<double>(formula_.extent.size()) * static_cast<double>(formula_.depth);
}

std::unique_ptr<Reference> Contraction::reference(const Arrays& inputs) const {
  return contraction_reference(*this, inputs, best_vector_level());
}

double Contraction::reference_cost() const {
  const auto thinnest = static_cast<double>(std::min(extent().rows, extent().columns));
  return element_overhead +
         static_cast<double>(formula_.depth) * std::max(1.0, rows_to_hide_reading / thinnest);
}

std::vector<Pass> Contraction::extra_passes(Mode mode) const {
  if (mode == Mode::deterministic || formula_.alpha == 0) return {Pass::integers};
  return {Pass::integers, Pass::probe};
}

Checksums Contraction::checksums(const Arrays& inputs) const {
  const auto unscaled = [](const Addend& addend) { return addend.scale == 1; };
  if (formula_.activation.kind != ActivationKind::none || !holds_integer_sums() ||
      (formula_.alpha != 1 && formula_.alpha != 0) ||
      !std::ranges::all_of(formula_.addends, unscaled)) {
    return {};
  }
  const Extent whole = extent();
  const Checksums weights = checksum_weights(whole);
  Checksums sums = Checksums::zeros(whole);
  for (const Addend& addend : formula_.addends) {
    const BlockReader read = [&](const Block& block, float* out) {
      for (std::uint64_t i = 0; i < block.rows; ++i) {
        addend.read(inputs, whole, block, i, out + i * block.columns);
      }
    };
    add_products(whole, read, weights, sums);
  }
  if (formula_.alpha == 0) return sums;

  // (L R) w = L (R w) and v (L R) = (v L) R, so the product itself is never formed.
  const Extent left{whole.planes, whole.rows, formula_.depth};
  const Extent right{whole.planes, formula_.depth, whole.columns};
  const BlockReader left_reader = [&](const Block& b, float* out) { read_left(inputs, b, out); };
  const BlockReader right_reader = [&](const Block& b, float* out) { read_right(inputs, b, out); };
  Checksums inner = Checksums::zeros({whole.planes, formula_.depth, formula_.depth});
  add_products(right, right_reader, {.columns = weights.columns}, inner);
  add_products(left, left_reader, {.rows = weights.rows}, inner);
  add_products(left, left_reader, {.columns = std::move(inner.rows)}, sums);
  add_products(right, right_reader, {.rows = std::move(inner.columns)}, sums);
  return sums;
}

void zero_terms(Array& left, std::uint64_t rows, std::uint64_t depth, bool transposed,
                const std::function<bool(std::uint64_t, std::uint64_t)>& keep) {
  const std::uint64_t length = transposed ? rows : depth;
  const auto zero_lines = [&](std::uint64_t begin, std::uint64_t end) {
    for (std::uint64_t line = begin; line < end; ++line) {
      const std::uint64_t across = line % (transposed ? depth : rows);
      for (std::uint64_t along = 0; along < length; ++along) {
        if (!(transposed ? keep(along, across) : keep(across, along))) {
          left.set_bits(line * length + along, 0);
        }
      }
    }
  };
  parallel_ranges(left.size() / length, ceil_div(1U << 16, length), zero_lines);
}

void keep_probe_terms(Array& left, std::uint64_t rows, std::uint64_t depth, bool transposed) {
  if (depth <= probe_terms) return;
  const auto keep = [&](std::uint64_t row, std::uint64_t k) {
    // The end of a sum is often code of its own, so every row has the last term.
    bool kept = k == depth - 1;
    for (std::uint64_t term = 1; term < probe_terms; ++term) {
      kept = kept || k == (random_bits(term, row) >> 32) * depth >> 32;
    }
    return kept;
  };
  zero_terms(left, rows, depth, transposed, keep);
}

Mistake last_term_dropped(std::string left, std::uint64_t rows, std::uint64_t depth,
                          bool transposed) {
  return {"last-term-dropped", "each sum lacks its last term",
          [=, left = std::move(left)](Arrays& inputs, Array& /*output*/) {
            zero_terms(inputs.at(left), rows, depth, transposed,
                       [&](std::uint64_t /*row*/, std::uint64_t k) { return k + 1 < depth; });
          }};
}

}  // namespace onegpu::app
