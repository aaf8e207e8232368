#include "verify/address_mistakes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <string>
#include <utility>

#include "ops/random.hpp"

namespace onegpu::app {
namespace {

/// Element i of the result is what lies where `mistaken` has it, in memory that is laid out
/// rightly.
Array seen_through(const Array& array, const Tensor& tensor, const Layout& mistaken) {
  const auto place = [](const Layout& layout, std::uint64_t i) {
    const std::uint64_t row = i / layout.columns;
    return layout.row_start(row / layout.rows, row % layout.rows) + i % layout.columns;
  };
  Array memory(array.element(), {std::max(tensor.layout.end(), mistaken.end())});
  const std::uint32_t padding = tensor.blocks ? ~0U : poison(array.element());
  for (std::uint64_t i = 0; i < memory.size(); ++i) memory.set_bits(i, padding);
  for (std::uint64_t i = 0; i < array.size(); ++i) {
    memory.set_bits(place(tensor.layout, i), array.bits(i));
  }
  Array seen(array.element(), array.shape());
  for (std::uint64_t i = 0; i < seen.size(); ++i) seen.set_bits(i, memory.bits(place(mistaken, i)));
  return seen;
}

class IgnoredStrides {
 public:
  explicit IgnoredStrides(const Operation& operation)
      : tensors_(tensors_of(operation)), output_(operation.output()) {
    // A layout of sparse rows can be far larger than its tensor.
    std::erase_if(tensors_, [](const Tensor& tensor) {
      return tensor.layout.end() > 4 * tensor.layout.size() + (1U << 22);
    });
    add("batch-ignored", "only batch 0 is right: every batch read the first matrix of {}",
        [&](const Tensor& tensor, Layout& layout) {
          const bool is_batch = tensor.axes.empty() && layout.planes == output_.layout.planes;
          if (is_batch && tensor.name != output_.name) layout.plane_stride = 0;
        });
    add("offset-ignored", "the offset of {} was taken for 0",
        [](const Tensor& /*tensor*/, Layout& layout) { layout.offset = 0; });
    add("row-stride-ignored", "the rows of {} were taken to have no padding between them",
        [](const Tensor& /*tensor*/, Layout& layout) { layout.row_stride = layout.columns; });
    add("batch-stride-ignored", "the matrices of {} were taken to follow each other with no gap",
        [](const Tensor& /*tensor*/, Layout& layout) {
          layout.plane_stride = layout.rows * layout.row_stride;
        });
  }

  std::vector<Hypothesis> all;

 private:
  using Mistaken = std::vector<std::pair<Tensor, Layout>>;

  /// For each tensor that `change` moves, and for all of them together.
  void add(const std::string& pattern, const std::string& explanation,
           const std::function<void(const Tensor&, Layout&)>& change) {
    Mistaken moved;
    for (const Tensor& tensor : tensors_) {
      Layout layout = tensor.layout;
      change(tensor, layout);
      const bool is_used = tensor.read || tensor.name == output_.name;
      if (is_used && layout.end() != tensor.layout.end()) moved.emplace_back(tensor, layout);
    }
    for (const auto& one : moved) add(pattern, explanation, Mistaken{one});
    if (moved.size() > 1) add(pattern, explanation, moved);
  }

  void add(const std::string& pattern, const std::string& explanation, const Mistaken& mistaken) {
    Hypothesis hypothesis{{pattern}};
    std::vector<std::string> names;
    for (const auto& one : mistaken) {
      names.push_back(one.first.name);
      if (one.first.name != output_.name) continue;
      hypothesis.put_in_order = [one](Array& array) {
        array = seen_through(array, one.first, one.second);
      };
      hypothesis.loses_elements = true;
    }
    hypothesis.explanation = fmt::format(fmt::runtime(explanation), fmt::join(names, " and "));
    hypothesis.misread = [mistaken](Arrays& inputs) {
      for (const auto& [tensor, layout] : mistaken) {
        const auto found = inputs.find(tensor.name);
        if (found != inputs.end()) found->second = seen_through(found->second, tensor, layout);
      }
    };
    all.push_back(std::move(hypothesis));
  }

  std::vector<Tensor> tensors_;
  Tensor output_;
};

/// Along each axis, from where a value is to where it belongs.
using Shift = std::vector<std::int64_t>;

/// As many elements around the block as are quick to compute, in the order of their indices.
std::vector<Sample> samples_around(const Assumption& assumption, const Block& block,
                                   Tolerance tolerance) {
  const Operation& operation = assumption.evidence().operation;
  const Extent whole = operation.extent();
  const auto room = static_cast<std::uint64_t>(
      std::clamp(shift_search_cost / operation.reference_cost(), 0x1p10, 0x1p17));
  const auto side = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(room)));
  const std::uint64_t rows = std::min(whole.rows, std::max(side / 2, room / whole.columns));
  const std::uint64_t columns = std::min(whole.columns, room / rows);
  const std::uint64_t planes = std::min(whole.planes, room / rows / columns);
  const auto start = [](std::uint64_t middle, std::uint64_t length, std::uint64_t all) {
    return std::min(middle - std::min(middle, length / 2), all - length);
  };
  Block part{start(block.plane, planes, whole.planes), start(block.row, rows, whole.rows),
             start(block.column, columns, whole.columns), rows, columns};
  std::vector<Sample> all;
  for (std::uint64_t done = 0; done < planes; ++done, ++part.plane) {
    const std::vector<Sample> plane = assumption.samples(part, tolerance);
    all.insert(all.end(), plane.begin(), plane.end());
  }
  if (whole.stacked != 0) std::ranges::sort(all, {}, &Sample::index);
  return all;
}

/// The probes whose values belong so many elements later. It gives up where few do.
std::vector<std::uint64_t> matches(std::span<const Sample> samples, std::span<const Sample> probes,
                                   std::uint64_t distance) {
  std::vector<std::uint64_t> found;
  std::size_t misses = 0;
  for (const Sample& probe : probes) {
    const auto there =
        std::ranges::lower_bound(samples, probe.index + distance, {}, &Sample::index);
    if (there == samples.end() || there->index != probe.index + distance) continue;
    if (there->is_met_by(probe.actual)) {
      found.push_back(probe.index);
    } else if (++misses > 2 + found.size()) {
      return {};
    }
  }
  return found;
}

Hypothesis shifted_by(const Shift& shift, const std::string& name) {
  std::vector<std::string> here;
  std::vector<std::string> there;
  for (const std::int64_t by : shift) {
    here.emplace_back(1, static_cast<char>('i' + here.size()));
    there.push_back(by == 0
                        ? here.back()
                        : fmt::format("{} {} {}", here.back(), by < 0 ? '-' : '+', std::abs(by)));
  }
  const auto move_back = [shift](Array& output) {
    const Array shifted = output.clone();
    for (std::uint64_t i = 0; i < output.size(); ++i) {
      std::uint64_t from = 0;
      bool is_inside = true;
      for (std::uint64_t axis = shift.size(), step = 1; axis-- > 0; step *= output.shape()[axis]) {
        const std::uint64_t position = i / step % output.shape()[axis] - shift[axis];
        is_inside = is_inside && position < output.shape()[axis];
        from += position * step;
      }
      output.set_bits(i, is_inside ? shifted.bits(from) : poison(output.element()));
    }
  };
  return {{.pattern = "shifted",
           .explanation = fmt::format("{0}[{1}] holds what belongs at {0}[{2}]", name,
                                      fmt::join(here, ", "), fmt::join(there, ", ")),
           .put_in_order = move_back},
          nullptr,
          true};
}

}  // namespace

std::vector<Hypothesis> ignored_strides(const Operation& operation) {
  return IgnoredStrides(operation).all;
}

std::optional<Hypothesis> likeliest_shift(const Assumption& assumption, const Block& block,
                                          Tolerance tolerance) {
  constexpr std::size_t anchors = 6;
  constexpr std::size_t fewest_matches = 12;
  const std::vector<Sample> samples = samples_around(assumption, block, tolerance);
  std::vector<Sample> probes;
  for (std::uint64_t i = 0; i < 64; ++i)
    probes.push_back(samples[random_bits(0, i) % samples.size()]);

  // Each place where the value of one of the first probes belongs is tried on all of them.
  std::uint64_t distance = 0;
  std::vector<std::uint64_t> best = matches(samples, probes, 0);
  for (const Sample& anchor : std::span(probes).first(anchors)) {
    for (const Sample& sample : samples) {
      if (!sample.is_met_by(anchor.actual)) continue;
      std::vector<std::uint64_t> found = matches(samples, probes, sample.index - anchor.index);
      if (found.size() <= best.size()) continue;
      best = std::move(found);
      distance = sample.index - anchor.index;
    }
  }
  if (distance == 0 || best.size() < fewest_matches) return {};

  // At the end of a row, the same distance is another shift.
  const Evidence evidence = assumption.evidence();
  std::map<Shift, int> votes;
  for (const std::uint64_t index : best) {
    const Shape from = coordinates(evidence.output.shape(), index);
    const Shape to = coordinates(evidence.output.shape(), index + distance);
    Shift shift(from.size());
    std::ranges::transform(to, from, shift.begin(), std::minus());
    ++votes[shift];
  }
  const auto most =
      std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; });
  return shifted_by(most->first, evidence.operation.output().name);
}

}  // namespace onegpu::app
