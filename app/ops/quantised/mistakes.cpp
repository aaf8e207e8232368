#include "ops/quantised/mistakes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>

namespace onegpu::app {
namespace {

std::function<void(Arrays&)> changing_each_block(const Factor& weights,
                                                 std::function<void(BlockBytes)> change) {
  return [&weights, change = std::move(change)](Arrays& inputs) {
    Array& bytes = inputs.at(weights.tensor);
    for (std::uint64_t i = 0; i < bytes.size() / size_of(weights.type); ++i) {
      change(block_at(bytes, weights.type, i));
    }
  };
}

/// Which block stands in for number `i` of a stretch of `count`.
using Neighbour = std::uint64_t (*)(std::uint64_t i, std::uint64_t count);

/// A stretch is a row of the weights, or with `across_rows`, all of them.
Mistake scale_of_neighbour(const Formula& formula, std::string_view whose, Neighbour neighbour,
                           bool across_rows = false) {
  const auto misread = [&formula, neighbour, across_rows](Arrays& inputs) {
    const DType type = formula.right.type;
    const BlockFormat& format = block_format(type);
    Array& bytes = inputs.at(formula.right.tensor);
    std::vector<float> scales(bytes.size() / size_of(type));
    for (std::uint64_t i = 0; i < scales.size(); ++i)
      scales[i] = format.scale(block_at(bytes, type, i));
    const std::uint64_t count =
        across_rows ? scales.size() : formula.depth / traits(type).block_elements;
    for (std::uint64_t i = 0; i < scales.size(); ++i) {
      format.set_scale(block_at(bytes, type, i),
                       scales[i - i % count + neighbour(i % count, count)]);
    }
  };
  return {"neighbours-scale", fmt::format("each block was decoded with the scale of {}", whose),
          misread};
}

void add_scale_mistakes(const Formula& formula, std::vector<Mistake>& known) {
  using Index = std::uint64_t;
  for (const bool across_rows : {false, true}) {
    known.push_back(scale_of_neighbour(
        formula, "the next", [](Index i, Index count) { return (i + 1) % count; }, across_rows));
    known.push_back(scale_of_neighbour(
        formula, "the one before it", [](Index i, Index count) { return (i + count - 1) % count; },
        across_rows));
    known.push_back(scale_of_neighbour(
        formula, "the next", [](Index i, Index count) { return std::min(i + 1, count - 1); },
        across_rows));
    known.push_back(scale_of_neighbour(
        formula, "the one before it", [](Index i, Index /*count*/) { return i == 0 ? i : i - 1; },
        across_rows));
  }
  known.push_back(scale_of_neighbour(formula, "the other of its pair", [](Index i, Index count) {
    return std::min(i ^ 1U, count - 1);
  }));
}

}  // namespace

std::function<void(Arrays&)> rounding_to_8_bits(const Formula& formula, std::uint64_t group,
                                                DType step_type) {
  return [&left = formula.left, depth = formula.depth, group, step_type](Arrays& inputs) {
    Array& given = inputs.at(left.tensor);
    Array rounded(DType::f32, given.shape());
    const std::uint64_t apart = left.term_step();
    std::vector<float> values;
    for (std::uint64_t line = 0; line < given.size() / depth; ++line) {
      const std::uint64_t start = line / apart * apart * depth + line % apart;
      for (std::uint64_t k = 0; k < depth; k += group) {
        values.resize(std::min(group, depth - k));
        given.read(start + k * apart, apart, values.size(), values.data());
        const float step =
            std::abs(std::ranges::max(values, {}, [](float x) { return std::abs(x); })) / 127;
        const float kept_step = decode(step_type, encode(step_type, step));
        for (std::uint64_t i = 0; i < values.size(); ++i) {
          rounded.set(start + (k + i) * apart,
                      step == 0 ? 0 : kept_step * std::round(values[i] / step));
        }
      }
    }
    given = std::move(rounded);
  };
}

std::vector<Mistake> block_mistakes(const Formula& formula) {
  const BlockFormat& format = block_format(formula.right.type);
  std::vector<Mistake> known;
  if (format.nibbles.size > 0) {
    const auto swap_nibbles = [&format](BlockBytes block) {
      for (std::uint8_t& byte : block.subspan(format.nibbles.start, format.nibbles.size)) {
        byte = static_cast<std::uint8_t>(byte << 4 | byte >> 4);
      }
    };
    known.push_back({"nibbles-swapped", "the two codes of each byte changed places",
                     changing_each_block(formula.right, swap_nibbles)});
  }
  if (format.minimum) {
    const auto forget = [&format](BlockBytes block) { format.set_minimum_factor(block, 0); };
    known.push_back({"minimum-missing", "the weights lack their block's minimum",
                     changing_each_block(formula.right, forget)});
  }
  add_scale_mistakes(formula, known);
  for (const auto& [group, step_type] : {std::pair{run_weights, DType::f32},
                                         {run_weights, DType::f16},
                                         {256, DType::f32},
                                         {formula.depth, DType::f32}}) {
    const bool is_q8 = std::min(group, formula.depth) == run_weights;
    if (is_q8 && formula.narrow_to == Narrowing::q8) continue;
    known.push_back(
        {"activations-in-8-bits",
         fmt::format("{} was rounded to 8 bits, with one scale for {} terms{}", formula.left.tensor,
                     std::min(group, formula.depth), is_q8 ? ", which --narrow-to q8 permits" : ""),
         rounding_to_8_bits(formula, group, step_type)});
    known.back().roughly = true;  // Ties go either way.
  }
  return known;
}

}  // namespace onegpu::app
