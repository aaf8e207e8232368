#include "ops/block_sums.hpp"

#include <algorithm>
#include <functional>

namespace onegpu::app {
namespace {

/// The terms that are packed at a time. One panel of the right matrix then fits the L1 cache.
constexpr std::uint64_t slice_depth = 128;

}  // namespace

BlockSums::BlockSums(const Contraction& operation, const Formula& formula, const Arrays& inputs,
                     VectorLevel level)
    : operation_(operation), formula_(formula), inputs_(inputs), level_(level) {}

void BlockSums::compute(const Block& block, Tolerance tolerance) {
  const bool textbook = tolerance == Tolerance::none;
  divide(block);
  for (const auto& [phase, part] : parts_) {
    const Block size{.rows = block.rows, .columns = part->columns.size()};
    textbook ? part->textbook.reset(size) : part->exact.reset(size, tolerance);
  }
  for (std::uint64_t k = 0; k < formula_.depth && formula_.alpha != 0; k += slice_depth) {
    const std::uint64_t depth = std::min(slice_depth, formula_.depth - k);
    left_.resize(block.rows * depth);
    right_.resize(depth * block.columns);
    operation_.read_left(inputs_, {block.plane, block.row, k, block.rows, depth}, left_.data());
    operation_.read_right(inputs_, {block.plane, k, block.column, depth, block.columns},
                          right_.data());
    assign_terms(k, depth);
    for (const auto& [phase, part] : parts_) {
      if (part->terms.empty()) continue;
      const Slice share = share_of(*part, {left_.data(), right_.data(), depth}, block);
      textbook ? part->textbook.add(share, std::identity(), std::identity())
               : part->exact.add(share);
    }
  }
}

void BlockSums::divide(const Block& block) {
  parts_.clear();
  places_.clear();
  for (std::uint64_t j = 0; j < block.columns; ++j) {
    Part*& part = parts_[operation_.phase_of_column(block.column + j)];
    if (part == nullptr) {
      if (stock_.size() < parts_.size()) stock_.emplace_back(formula_, level_);
      part = &stock_[parts_.size() - 1];
      part->columns.clear();
    }
    places_.push_back({part, part->columns.size()});
    part->columns.push_back(j);
  }
}

void BlockSums::assign_terms(std::uint64_t first, std::uint64_t count) {
  for (const auto& [phase, part] : parts_) part->terms.clear();
  for (std::uint64_t k = 0; k < count; ++k) {
    const auto found = parts_.find(operation_.phase_of_term(first + k));
    if (found != parts_.end()) found->second->terms.push_back(k);
  }
}

Slice BlockSums::share_of(const Part& part, const Slice& slice, const Block& block) {
  if (part.terms.size() == slice.depth && part.columns.size() == block.columns) return slice;
  left_share_.clear();
  right_share_.clear();
  for (std::uint64_t i = 0; i < block.rows; ++i) {
    for (const std::uint64_t k : part.terms) left_share_.push_back(slice.left[i * slice.depth + k]);
  }
  for (const std::uint64_t k : part.terms) {
    for (const std::uint64_t j : part.columns) {
      right_share_.push_back(slice.right[k * block.columns + j]);
    }
  }
  return {left_share_.data(), right_share_.data(), part.terms.size()};
}

}  // namespace onegpu::app
