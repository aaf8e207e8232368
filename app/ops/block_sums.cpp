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

void BlockSums::Part::reset(const Block& size, Tolerance tolerance) {
  tolerance == Tolerance::none ? textbook.reset(size) : exact.reset(size, tolerance);
}

void BlockSums::Part::add(const Slice& slice, Tolerance tolerance) {
  tolerance == Tolerance::none ? textbook.add(slice, std::identity(), std::identity())
                               : exact.add(slice);
}

void BlockSums::compute(const Block& block, Tolerance tolerance) {
  if (formula_.routed) return compute_by_expert(block, tolerance);
  divide(block);
  for (const auto& [phase, part] : parts_) {
    part->reset({.rows = block.rows, .columns = part->columns.size()}, tolerance);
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
      part->add(share_of(*part, {left_.data(), right_.data(), depth}, block), tolerance);
    }
  }
}

void BlockSums::compute_by_expert(const Block& block, Tolerance tolerance) {
  std::map<std::uint64_t, std::vector<std::uint64_t>> rows_of_expert;
  for (std::uint64_t i = 0; i < block.rows; ++i) {
    rows_of_expert[formula_.right_plane(inputs_, block.plane, block.row + i)].push_back(i);
  }
  while (stock_.size() < rows_of_expert.size()) stock_.emplace_back(formula_, level_);
  places_.resize(block.rows);
  auto part = stock_.begin();
  for (const auto& [expert, rows] : rows_of_expert) {
    for (std::uint64_t i = 0; i < rows.size(); ++i) places_[rows[i]] = {&*part, i, 0};
    part->reset({.rows = rows.size(), .columns = block.columns}, tolerance);
    for (std::uint64_t k = 0; k < formula_.depth && formula_.alpha != 0; k += slice_depth) {
      const std::uint64_t depth = std::min(slice_depth, formula_.depth - k);
      left_.resize(rows.size() * depth);
      right_.resize(depth * block.columns);
      for (std::uint64_t i = 0; i < rows.size(); ++i) {
        operation_.read_left(inputs_, {0, block.row + rows[i], k, 1, depth}, &left_[i * depth]);
      }
      operation_.read_right(inputs_, {expert, k, block.column, depth, block.columns},
                            right_.data());
      part->add({left_.data(), right_.data(), depth}, tolerance);
    }
    ++part;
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
    places_.push_back({part, 0, part->columns.size()});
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
