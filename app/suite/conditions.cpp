#include "suite/conditions.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "model/guest.hpp"
#include "model/layers.hpp"

namespace onegpu::app {
namespace {

void like_pytorch(GemmProblem& problem) {
  const DType inputs = problem.type_a();
  if (inputs == DType::f32 && problem.type_b() == DType::f32) {
    if (problem.narrow_to == Narrowing::none) problem.narrow_to = Narrowing::tf32;
  } else if ((inputs == DType::f16 || inputs == DType::bf16) && problem.dtype_c == DType::f32) {
    problem.dtype_c = inputs;
  }
}

void like_pytorch(ConvProblem& problem) {
  problem.layout = ConvLayout::nhwc;
  const bool is_f32 = problem.type_x() == DType::f32 && problem.type_w() == DType::f32;
  if (is_f32 && problem.narrow_to == Narrowing::none) problem.narrow_to = Narrowing::tf32;
}

void like_pytorch(AttentionProblem& problem) {
  const bool has_one_type =
      problem.type_k() == problem.type_q() && problem.type_v() == problem.type_q();
  if (has_one_type && problem.dtype_o == DType::f32) problem.dtype_o = problem.type_q();
}

template <typename AnyOther>
void like_pytorch(AnyOther& /*problem*/) {}

}  // namespace

void run_like_pytorch(Workload& workload) {
  for (Entry& entry : workload) {
    if (entry.refusal || entry.the_case.mode != Mode::fast) continue;
    entry.the_case.like_pytorch = true;
    std::visit([](auto& problem) { like_pytorch(problem); }, entry.the_case.problem);
  }
}

void time_models_cold_too(Workload& workload) {
  std::set<std::pair<std::string, std::vector<std::string>>> models;
  for (const Entry& entry : workload) {
    for (const LayerUse& use : uses_of(entry.the_case)) {
      if (makes_a_model(use)) models.emplace(use.suite, use.tags);
    }
  }
  if (models.empty()) return;
  const auto is_in_model = [&](auto& use) { return models.contains({use.suite, use.tags}); };
  for (Entry& entry : workload) {
    Case& layer = entry.the_case;
    if (layer.cache == Cache::hot && layer.iterations != 1 && is_timed(layer) &&
        std::ranges::any_of(uses_of(layer), is_in_model)) {
      layer.cold_too = true;
    }
  }
}

}  // namespace onegpu::app
