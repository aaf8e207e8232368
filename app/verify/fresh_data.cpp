// The new inputs take the place of the old ones while the scratch stays as it is. So one call shows
// both an answer that was stored in the shader and one that is kept in its scratch, wherever.
#include "verify/fresh_data.hpp"

#include <algorithm>
#include <utility>

#include "verify/inputs.hpp"
#include "verify/timed_calls.hpp"

namespace onegpu::app {
namespace {}  // namespace

std::optional<Array> run_on_fresh_data(Examiner& examiner, ResidentSubject& subject, Arrays& inputs,
                                       const Array& first) {
  const Operation& operation = examiner.operation();
  Arrays fresh = make_inputs(operation, examiner.the_case(), Pass::fresh);
  const auto is_unchanged = [&](const auto& input) {
    return same_bits(input.second, inputs.at(input.first));
  };
  if (std::ranges::all_of(fresh, is_unchanged)) return {};
  inputs = std::move(fresh);
  examiner.note_pass(Pass::fresh);
  const auto looks_right = [&](const Array& output) {
    return examiner.passes({operation, inputs, output}, Pass::fresh,
                           sharpest_tolerance(examiner.the_case()));
  };

  subject.replace_inputs(inputs);
  subject.call();
  std::optional<Array> in_place = subject.output_unless(first);
  if (in_place && looks_right(*in_place)) return in_place;

  Array from_poison = subject.run(operation, inputs);
  examiner.judge_pass({operation, inputs, from_poison}, Pass::fresh);
  const bool differs = !same_bits(from_poison, in_place ? *in_place : first);
  if (!examiner.failed() && differs && (!in_place || looks_right(from_poison))) {
    examiner.add_fault(later_calls_are_wrong(subject));
  }
  return from_poison;
}

}  // namespace onegpu::app
