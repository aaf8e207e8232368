#include "backend/kept_calls.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "model/text.hpp"
#include "onegpu/error.hpp"
#include "verify/timed_calls.hpp"

namespace onegpu::app {
namespace {

/// In multiply-adds of the reference. An output that belongs to other inputs is wrong all over.
constexpr double first_look_budget = 0x1p21;

Array rotated(const Array& array, std::uint64_t shift) {
  Array result(array.element(), array.shape());
  const auto bytes = array.bytes();
  const auto first = bytes.subspan(shift % array.size() * size_of(array.element()));
  std::ranges::rotate_copy(bytes, first.begin(), result.bytes().begin());
  return result;
}

Arrays inputs_of(const LoadedCall& call, const Arrays& inputs,
                 const std::map<std::string, std::uint64_t>& steps) {
  Arrays shifted;
  for (const auto& [name, shift] : call.shifts) {
    if (!steps.contains(name) || shift % steps.at(name) != 0) {
      throw Error(fmt::format("the program shifted {} by {}, which the job did not offer",
                              in_quotes(name), shift));
    }
    shifted.emplace(name, rotated(inputs.at(name), shift));
  }
  for (const auto& [name, array] : inputs) {
    if (!shifted.contains(name)) shifted.emplace(name, array.clone());
  }
  return shifted;
}

/// Returns whether it is right. Only an output that looks wrong costs a closer look.
bool judge(Examiner& examiner, const Evidence& evidence, std::uint64_t seed) {
  const Tolerance tolerance = sharpest_tolerance(examiner.the_case());
  const Findings findings =
      check(evidence, examiner.rules(tolerance),
            {.full = false, .sample_budget = first_look_budget, .seed = seed});
  if (findings.passed()) return true;
  std::vector<std::uint64_t> suspects;
  suspects.reserve(findings.first.size());
  for (const WrongElement& element : findings.first) suspects.push_back(element.index);
  examiner.judge_sample(evidence, tolerance, std::move(suspects), true);
  return !examiner.failed();
}

}  // namespace

std::map<std::string, std::uint64_t> shift_steps(const Operation& operation, const Case& the_case) {
  std::map<std::string, std::uint64_t> steps;
  for (const Tensor& tensor : operation.inputs()) {
    // A filter's weights are part of its problem, and a prepared case may keep its packed weights.
    const bool is_constant = tensor.name == "weights" ||
                             (the_case.prepared && (tensor.name == "b" || tensor.name == "w"));
    if (!tensor.read || !tensor.saved || !tensor.movable || is_constant) continue;
    steps[tensor.name] = tensor.blocks || tensor.name == "ids" ? tensor.shape.back() : 1;
  }
  return steps;
}

std::vector<LoadedCall> load_kept_calls(const Operation& operation,
                                        const std::vector<KeptCall>& calls) {
  std::vector<LoadedCall> loaded;
  for (const KeptCall& call : calls) {
    loaded.push_back({.shifts = call.shifts});
    try {
      loaded.back().output = read_output(operation, call.output);
    } catch (const Error& error) {
      loaded.back().complaint = error.what();
    }
  }
  return loaded;
}

void examine_kept_calls(Examiner& examiner, const Arrays& inputs,
                        const std::vector<LoadedCall>& calls) {
  const Operation& operation = examiner.operation();
  const auto steps = shift_steps(operation, examiner.the_case());
  std::uint64_t seed = examiner.the_case().seed;
  for (const LoadedCall& call : calls) {
    if (!call.output) {
      return examiner.add_fault({"wrong-when-timed", "in a timed call, " + call.complaint});
    }
    if (!judge(examiner, {operation, inputs_of(call, inputs, steps), *call.output}, ++seed)) {
      return examiner.add_fault(
          {"wrong-when-timed",
           "the first call is right, but not a timed one on the same tensors with other values: "
           "it kept an earlier result, or had not finished when it returned"});
    }
  }
}

}  // namespace onegpu::app
