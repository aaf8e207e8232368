#include "verify/repeats.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/text.hpp"
#include "verify/digest.hpp"
#include "verify/location.hpp"

namespace onegpu::app {
namespace {

/// Returns the first difference in each of some parts of the output.
std::vector<std::uint64_t> mark_differences(const Array& first, const Array& other, Marks& marks) {
  const std::uint64_t part = first.size() / 256 + 1;
  std::vector<std::uint64_t> some;
  for (std::uint64_t i = 0; i < first.size(); ++i) {
    if (first.bits(i) == other.bits(i)) continue;
    marks.elements[i] = Mark::wrong;
    if (some.empty() || some.back() / part != i / part) some.push_back(i);
  }
  return some;
}

}  // namespace

std::vector<std::uint64_t> Repeats::add(const Array& first, const Array& output) {
  ++runs_;
  if (digests_.empty()) digests_.insert(digest(first));
  if (!digests_.insert(digest(output)).second) return {};
  ++distinct_;
  if (!differences_) differences_ = Marks{first.shape(), std::vector(first.size(), Mark::right)};
  return mark_differences(first, output, *differences_);
}

Pattern Repeats::pattern(const std::string& name) const {
  const Marks& marks = differences_.value();
  return {
      "differs-between-runs",
      fmt::format("{} runs gave {} distinct outputs, which differ in {} within {}{}", runs_,
                  distinct_, count_of(std::ranges::count(marks.elements, Mark::wrong), "element"),
                  name, bounding_box(marks))};
}

}  // namespace onegpu::app
