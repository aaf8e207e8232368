#include "ops/held_inputs.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace onegpu::app {
namespace {

bool is_held(const Tensor& input) {
  constexpr auto names = std::to_array<std::string_view>({"b", "w", "k", "v"});
  return std::ranges::count(names, input.name) > 0;
}

std::vector<Tensor> read_only_inputs(const Computation& computation) {
  const std::string output = computation.output().name;
  std::vector<Tensor> inputs = computation.inputs();
  std::erase_if(inputs, [&](const Tensor& input) { return !input.read || input.name == output; });
  return inputs;
}

}  // namespace

void count_work(const Computation& computation, Result& result) {
  result.flops = computation.flops();
  result.bytes = computation.bytes();
  double held = 0;
  for (const Tensor& input : read_only_inputs(computation)) {
    if (is_held(input)) held += input.bytes();
  }
  if (held > 0) result.held_bytes = held;
}

ColdInputs cold_inputs(const Computation& computation) {
  const std::vector<Tensor> inputs = read_only_inputs(computation);
  const bool holds_some = std::ranges::any_of(inputs, is_held);
  ColdInputs cold;
  for (const Tensor& input : inputs) {
    if (holds_some && !is_held(input)) continue;
    cold.names.push_back(input.name);
    cold.bytes += input.bytes();
  }
  cold.bytes_read = std::min(cold.bytes, computation.bytes());
  return cold;
}

}  // namespace onegpu::app
