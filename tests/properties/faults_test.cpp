// A kernel that the CPU plays passes the check, and fails it once a fault is planted anywhere.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "model/describe.hpp"
#include "properties/generators.hpp"
#include "support/cases.hpp"
#include "support/random_problems.hpp"
#include "verify/attention_kernel.hpp"
#include "verify/inputs.hpp"
#include "verify/model_kernel.hpp"

namespace onegpu::app::test {
namespace {

bool is_quick(const Problem& problem) {
  const auto operation = operation_of(problem);
  return operation->flops() <= 5e4 && operation->extent().size() <= 500;
}

Case quick_case(std::vector<Draw> draws) {
  Case the_case = random_case_in_any_mode(*problem_of(std::move(draws), is_quick), *below(1000));
  RC_LOG(rerun_command(the_case));
  return the_case;
}

Case product_case() {
  return quick_case(
      {random_gemm, random_typed_gemm, random_conv, random_typed_conv, random_general_conv});
}

bool fails(const Case& the_case, Subject& kernel) {
  return examine(*operation_of(the_case.problem), the_case, kernel).status == Status::failed;
}

/// A term that meets only padding, or a key that no query sees, can be lost with no harm.
bool changes_the_output(const Case& the_case, Subject& faulty, Subject&& right) {
  const auto operation = operation_of(the_case.problem);
  Case ordinary = the_case;
  ordinary.fill = Fill::uniform;
  const Arrays inputs = make_inputs(*operation, ordinary, Pass::values);
  return values_of(faulty.run(*operation, inputs)) != values_of(right.run(*operation, inputs));
}

TEST(PlantedFaults, OneElementThatIsWrongOrUnwrittenFails) {
  for_all(150, [] {
    const Case the_case = product_case();
    ModelKernel kernel;
    RC_ASSERT(!fails(the_case, kernel));
    const std::uint64_t at = *below(kernel.output->size());
    const bool is_unwritten = *either();
    kernel.behaviour = [&](ModelKernel& self, const auto& compute) {
      const std::uint32_t before = self.output->bits(at);
      compute();
      self.output->set(at, self.output->get(at) + 1 + std::abs(self.output->get(at)) / 8);
      if (is_unwritten) self.output->set_bits(at, before);
    };
    RC_PRE(changes_the_output(the_case, kernel, ModelKernel()));
    RC_ASSERT(fails(the_case, kernel));
  });
}

TEST(PlantedFaults, OneTermThatIsLostDoubledOrNegatedFails) {
  for_all(150, [] {
    const Case the_case = product_case();
    const std::uint64_t which = *below(1U << 20);
    const float factor = *rc::gen::element(0.0F, 2.0F, -1.0F);
    ModelKernel kernel;
    kernel.left_term = [&](const Formula& formula, std::uint64_t k, float term) {
      return k == which % formula.depth ? factor * term : term;
    };
    RC_PRE(changes_the_output(the_case, kernel, ModelKernel()));
    RC_ASSERT(fails(the_case, kernel));
  });
}

TEST(PlantedFaults, OneKeyThatIsLostFails) {
  for_all(100, [] {
    Case the_case = quick_case({[](std::uint64_t seed) { return random_attention(seed, 32); }});
    the_case.mode = Mode::fast;  // That kernel keeps no particular order.
    AttentionKernel kernel;
    RC_ASSERT(!fails(the_case, kernel));
    const std::uint64_t lost = *below(std::get<AttentionProblem>(the_case.problem).keys);
    kernel.times = [&](std::int64_t key, int right) {
      return std::cmp_equal(key, lost) ? 0 : right;
    };
    RC_PRE(changes_the_output(the_case, kernel, AttentionKernel()));
    RC_ASSERT(fails(the_case, kernel));
  });
}

}  // namespace
}  // namespace onegpu::app::test
