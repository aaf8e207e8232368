#include "compile/chooser.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "onegpu/detail/parallel.hpp"
#include "onegpu/operations.hpp"
#include "onegpu/profile.hpp"
#include "trust/spills.hpp"

namespace onegpu::compiling {
namespace {

void add_once(std::string& note, const std::string& line) {
  if (note.find(line) == std::string::npos) note += (note.empty() ? "" : "\n") + line;
}

}  // namespace

Chooser::Chooser(vk::Pipelines& pipelines, trust::CheckingDevice checking_device)
    : pipelines_(pipelines),
      device_(pipelines.gpu().info().capabilities),
      verdicts_(device_, std::move(checking_device)) {}

void Chooser::use(const Profile& profile) {
  device_.profile = std::make_shared<Profile>(profile);
  cache_.clear();
}

void Chooser::use(const Tuning& tuning) {
  tuning_ = tuning;
  cache_.clear();
}

std::shared_ptr<const Choice> Chooser::compile(const Problem& problem,
                                               const KernelOptions& options) {
  auto choice = cache_.get(problem, options, [&] { return choose(problem, options); });
  pipelines_.of(choice->plan.preparation);
  pipelines_.of(choice->plan.dispatches);
  return choice;
}

Choice Chooser::choose(const Problem& problem, const KernelOptions& options) {
  Choice choice;
  const auto plan_of = [&](const Problem& one, const KernelOptions& how) {
    return trusted_plan(one, how, choice.note);
  };
  if (options.varying.empty()) {
    choice.plan = plan_of(problem, options);
    return choice;
  }
  choice.range = std::make_shared<SizeRange>(problem, device_, options, plan_of);
  choice.plan = choice.range->largest();
  const std::vector<Kernel> kernels = choice.range->kernels();
  parallel_for(kernels.size(),
               [&](std::uint64_t i, unsigned /*worker*/) { pipelines_.get(kernels[i]); });
  return choice;
}

Plan Chooser::trusted_plan(const Problem& problem, KernelOptions options, std::string& note) {
  if (!options.variant.empty()) return plan(problem, device_, options);
  if (!options.known_answers) return fastest_plan(problem, options, note);
  const std::vector<VariantInfo> variants = operation_info(problem).variants(device_);
  while (true) {
    Plan fastest = fastest_plan(problem, options, note);
    const VariantInfo& variant = *std::ranges::find(variants, fastest.variant, &VariantInfo::name);
    const std::string fault = verdicts_.fault_of(problem, variant);
    if (fault.empty()) return fastest;
    const std::string verdict = "the family " + variant.family + " was passed over: " + fault;
    // A planner returns an avoided variant only if it has no other.
    if (std::ranges::count(options.avoided, variant.name) != 0) throw Unsupported(verdict);
    add_once(note, verdict);
    for (const VariantInfo& other : variants) {
      if (other.family == variant.family) options.avoided.push_back(other.name);
    }
  }
}

Plan Chooser::fastest_plan(const Problem& problem, const KernelOptions& options,
                           std::string& note) {
  if (tuning_) {
    const TunedOptions tuned = tuning_->choose(problem, options, device_);
    if (!tuned.options.variant.empty()) return plan(problem, device_, tuned.options);
    add_once(note, tuned.note);
  }
  // A profile has measured what spills cost, unless it only names variants that failed.
  if (device_.profile && !device_.profile->tiles.empty()) return plan(problem, device_, options);
  return trust::plan_without_spills(pipelines_, problem, device_, options);
}

}  // namespace onegpu::compiling
