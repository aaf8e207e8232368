#include "gate/accept.hpp"

#include <fmt/format.h>

#include "files/files.hpp"
#include "gate/differences.hpp"
#include "model/case.hpp"
#include "model/text.hpp"
#include "report/json.hpp"
#include "report/summary.hpp"

namespace onegpu::app {
namespace {

/// Why `next` would make a baseline that hides faults; empty if it would not.
std::string flaw_as_baseline(const Report& base, const Report& next, const Comparison& comparison,
                             const GateOptions& options) {
  const StatusCounts counts(next.results);
  if (!same_setup(base, next)) {
    return fmt::format("the {}; keep a baseline for each", setup_difference(base, next));
  }
  if (const std::size_t wrong = counts[Status::failed] + counts[Status::error]; wrong > 0) {
    return fmt::format("it has {} that failed", count_of(wrong, "case"));
  }
  if (const std::size_t unchecked = counts[Status::unverified]; unchecked > 0) {
    return "it has " + count_of(unchecked, "unverified case");
  }
  if (!next.complete) return "its run is incomplete";
  if (comparison.correctness.gaps.contains(Gap::missing) && !options.allow_missing) {
    return "it lacks cases of the baseline; pass --allow-missing to drop them";
  }
  return {};
}

}  // namespace

std::string accept_as_baseline(const NamedReport& base, const NamedReport& next,
                               const Comparison& comparison, const GateOptions& options) {
  const std::string flaw = flaw_as_baseline(base.report, next.report, comparison, options);
  if (!flaw.empty()) {
    throw InputError(fmt::format("{} is not accepted as the baseline: {}", next.source, flaw));
  }
  const std::optional<std::string> copy = keep_beside(base.source);
  if (!copy)
    throw InputError(fmt::format("--accept cannot replace {}: it is no file", base.source));
  replace_file(base.source, to_json(next.report));
  return *copy;
}

}  // namespace onegpu::app
