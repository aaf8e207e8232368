#include "verify/repeats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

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

Pattern Repeats::pattern(const Operation& operation) const {
  const Marks& marks = differences.value();
  return {"differs-between-runs",
          fmt::format("{} runs gave {} distinct outputs, which differ in {} within {}{}", runs,
                      distinct, counted(std::ranges::count(marks.elements, Mark::wrong), "element"),
                      operation.output().name, bounding_box(marks))};
}

Repeats repeat(Subject& subject, const Array& first, std::uint32_t runs, const NewOutput& on_new) {
  Repeats repeats;
  std::set<std::string> seen;
  for (; repeats.runs < runs; ++repeats.runs) {
    std::optional<Array> output = subject.rerun(first);
    if (!output) continue;
    if (seen.empty()) seen.insert(digest(first));
    if (!seen.insert(digest(*output)).second) continue;
    ++repeats.distinct;
    if (!repeats.differences) {
      repeats.differences = Marks{first.shape(), std::vector(first.size(), Mark::right)};
    }
    auto differences = mark_differences(first, *output, *repeats.differences);
    on_new(std::move(*output), std::move(differences));
  }
  return repeats;
}

}  // namespace onegpu::app
