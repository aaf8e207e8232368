// The sums of one block of a Contraction's output, before its epilogue.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <vector>

#include "ops/bounded_sums.hpp"
#include "ops/contraction.hpp"

namespace onegpu::app {

class BlockSums {
 public:
  /// The arguments must outlive it.
  BlockSums(const Contraction& operation, const Formula& formula, const Arrays& inputs,
            VectorLevel level);

  /// With Tolerance::none as the textbook loop does, and otherwise as BoundedSums does.
  void compute(const Block& block, Tolerance tolerance);

  /// After the first of those.
  [[nodiscard]] float textbook(std::uint64_t i, std::uint64_t j) const {
    const Place place = place_of(i, j);
    return place.part->textbook.at(place.row, place.column);
  }
  /// These two after the second.
  [[nodiscard]] Bounded exact(std::uint64_t i, std::uint64_t j) const {
    const Place place = place_of(i, j);
    return place.part->exact.at(place.row, place.column);
  }
  [[nodiscard]] double magnitude(std::uint64_t i, std::uint64_t j) const {
    const Place place = place_of(i, j);
    return place.part->exact.magnitude(place.row, place.column);
  }

 private:
  /// The columns of one phase, or the rows of one expert. Most blocks are a single part.
  struct Part {
    Part(const Formula& formula, VectorLevel level)
        : textbook(textbook_kernel(level)), exact(formula, level) {}

    void reset(const Block& size, Tolerance tolerance);
    void add(const Slice& slice, Tolerance tolerance);

    ProductSums<float> textbook;
    BoundedSums exact;
    std::vector<std::uint64_t> columns;  ///< Counted within the block.
    std::vector<std::uint64_t> terms;    ///< Counted within the slice that is being added.
  };
  struct Place {
    const Part* part;
    std::uint64_t row, column;
  };

  [[nodiscard]] Place place_of(std::uint64_t i, std::uint64_t j) const {
    if (formula_.routed) return {places_[i].part, places_[i].row, j};
    return {places_[j].part, i, places_[j].column};
  }

  void compute_by_expert(const Block& block, Tolerance tolerance);
  void divide(const Block& block);
  void assign_terms(std::uint64_t first, std::uint64_t count);
  /// The part's terms and columns of the slice.
  Slice share_of(const Part& part, const Slice& slice, const Block& block);

  const Contraction& operation_;
  const Formula& formula_;
  const Arrays& inputs_;
  VectorLevel level_;
  std::deque<Part> stock_;  ///< Parts keep their memory from block to block.
  std::map<Phase, Part*> parts_;
  std::vector<Place> places_;  ///< Of each column; with experts, of each row.
  std::vector<float> left_, right_, left_share_, right_share_;
};

}  // namespace onegpu::app
