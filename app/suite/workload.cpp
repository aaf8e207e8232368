#include "suite/workload.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "model/describe.hpp"
#include "model/operation.hpp"
#include "model/text.hpp"
#include "onegpu/detail/parallel.hpp"
#include "suite/layer_uses.hpp"

namespace onegpu::app {
namespace {

void refuse_if_different(const Entry& kept, const Entry& repeat, std::string_view id) {
  for (const Field& option : case_options()) {
    if (option.label || option.same(kept.the_case, repeat.the_case)) continue;
    throw InputError(repeat.locate(fmt::format(
        "this case and {} differ only in '{}', and would share the id {}; run them apart, or give "
        "both one value",
        kept.origin.empty() ? "another" : "the one at " + kept.origin, option.name, id)));
  }
}

}  // namespace

Refusal refusal_at(const Place& place, std::string_view op, std::string_view text,
                   std::string_view reason) {
  return {std::string(op), std::string(text), fmt::format("{}: {}", place.text(), reason)};
}

std::string Entry::locate(std::string_view message) const {
  return origin.empty() ? std::string(message) : fmt::format("{}: {}", origin, message);
}

std::string entry_id(const Entry& entry) {
  if (!entry.refusal) return case_id(entry.the_case);
  return fmt::format("{}/unsupported/{}", entry.refusal->op, entry.refusal->text);
}

Result describe(const Entry& entry) {
  const Case& the_case = entry.the_case;
  if (!entry.refusal) return planned_result(the_case);
  Result result{.id = entry_id(entry)};
  copy_labels(the_case, result);
  result.op = entry.refusal->op;
  result.status = Status::unsupported;
  result.message = entry.refusal->reason;
  return result;
}

void check_variant_names(const Workload& workload) {
  std::set<std::string_view> forced;
  std::set<const OperationModel*> operations;
  for (const Entry& entry : workload) {
    if (entry.refusal) continue;
    operations.insert(&model_of(entry.the_case.problem));
    if (!entry.the_case.variant.empty()) forced.insert(entry.the_case.variant);
  }
  if (forced.empty()) return;
  std::set<std::string, std::less<>> known{std::string(all_variants)};
  for (const OperationModel* operation : operations) {
    for (const VariantInfo& variant : operation->variants({})) known.insert(variant.name);
  }
  for (const Entry& entry : workload) {
    const std::string& variant = entry.the_case.variant;
    if (variant.empty() || known.contains(variant)) continue;
    const std::vector<std::string_view> names(known.begin(), known.end());
    throw InputError(entry.locate(unknown_word("variant", variant, names)));
  }
}

void merge_repeats(Workload& workload) {
  std::vector<std::string> ids(workload.size());
  parallel_ranges(ids.size(), entries_a_task, [&](std::uint64_t begin, std::uint64_t end) {
    for (std::uint64_t i = begin; i < end; ++i) ids[i] = entry_id(workload[i]);
  });
  std::unordered_map<std::string_view, std::size_t> position;
  position.reserve(workload.size());
  std::size_t kept = 0;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    Entry& entry = workload[i];
    const auto [found, is_new] = position.emplace(ids[i], kept);
    if (is_new) {
      if (kept != i) workload[kept] = std::move(entry);
      ++kept;
    } else {
      refuse_if_different(workload[found->second], entry, found->first);
      absorb(workload[found->second].the_case, entry.the_case);
    }
  }
  workload.resize(kept);
}

}  // namespace onegpu::app
