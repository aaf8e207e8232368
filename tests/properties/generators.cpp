#include "properties/generators.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <sstream>

#include "model/describe.hpp"
#include "onegpu/error.hpp"
#include "onegpu/operations.hpp"
#include "ops/operation.hpp"
#include "support/random_problems.hpp"

namespace onegpu {

void showValue(const Problem& problem, std::ostream& out) {  // NOLINT(*-identifier-naming)
  out << app::case_id({.problem = problem});
}

}  // namespace onegpu

namespace onegpu::app::test {
namespace {

bool is_valid(const Problem& problem) {
  try {
    resolve(problem);
    return true;
  } catch (const InvalidArgument&) {
    return false;
  }
}

rc::Gen<Problem> shrinking(const std::function<Problem()>& draw) {
  return rc::gen::shrink(rc::gen::noShrink(rc::gen::exec(draw)), [](const Problem& problem) {
    return rc::seq::filter(rc::seq::fromContainer(operation_of(problem)->simpler_problems()),
                           is_valid);
  });
}

std::uint64_t any_size() {
  const std::uint64_t power = std::uint64_t{1} << *below(27);
  return *either() ? power + *below(3) - 1 : *below(power + 1);
}

float any_real() {
  return *either() ? *rc::gen::element(0.0F, 1.0F, -1.0F, 0.1F, 1e-40F, 3e38F)
                   : *rc::gen::arbitrary<float>();
}

Activation any_activation() {
  const auto kind = static_cast<ActivationKind>(*below(activation_names.size()));
  Activation activation = Activation::with_defaults(kind);
  for (float* constant : {&activation.first, &activation.second}) {
    if (*constant != 0 && *either()) *constant = any_real();
  }
  return activation;
}

ProblemValue any_value(const ProblemField& field) {
  if (field.kind == ValueKind::toggle) return *either();
  if (field.kind == ValueKind::real) return any_real();
  if (field.kind == ValueKind::choice) return *below(field.names.size());
  if (field.kind == ValueKind::activation) return any_activation();
  return std::max(any_size(), field.minimum);
}

}  // namespace

void for_all(int times, const std::function<void()>& property) {
  const rc::detail::TestParams params{.seed = setting("ONEGPU_FIRST_SEED", 0), .maxSuccess = times};
  rc::detail::TestListenerAdapter silent;
  const rc::detail::TestResult result = rc::detail::checkProperty(
      rc::detail::toProperty([&] { property(); }), {}, params, silent, {});
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

rc::Gen<std::uint64_t> below(std::uint64_t end) {
  return rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::uint64_t>(0, end));
}

rc::Gen<bool> either() { return rc::gen::arbitrary<bool>(); }

rc::Gen<Problem> problem_of(std::vector<Draw> draws,
                            std::function<bool(const Problem&)> is_wanted) {
  return shrinking([draws = std::move(draws), is_wanted = std::move(is_wanted)] {
    const Draw draw = draws[*below(draws.size())];
    for (std::uint64_t seed = *below(std::uint64_t{1} << 40);; ++seed) {
      if (Problem problem = draw(seed); !is_wanted || is_wanted(problem)) return problem;
    }
  });
}

rc::Gen<Problem> modest_problem() {
  return problem_of({random_gemm, random_typed_gemm, random_routed_gemm, random_conv,
                     random_general_conv, random_filter,
                     [](std::uint64_t seed) { return random_attention(seed, max_head_dim); }});
}

rc::Gen<Problem> any_problem() {
  return shrinking([] {
    Problem problem = *modest_problem();
    const std::vector<ProblemField>& fields = operation_info(problem).fields;
    for (std::uint64_t changes = *below(fields.size()); changes > 0; --changes) {
      const ProblemField& field = fields[*below(fields.size())];
      if (field.library_only) continue;
      Problem changed = problem;
      field.set(changed, any_value(field));
      if (is_valid(changed)) problem = changed;
    }
    return problem;
  });
}

}  // namespace onegpu::app::test
