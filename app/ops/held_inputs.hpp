// The inputs that stay on the device from one step of a model to the next.
#pragma once

#include <string>
#include <vector>

#include "ops/operation.hpp"

namespace onegpu::app {

/// Sets what a result says of one call: its operations, and the bytes that it moves and holds.
void count_work(const Computation& computation, Result& result);

/// The inputs that a cold time takes from memory: the weights, or K and V. Where a call has no such
/// input, as a filter has none, they are all that it only reads.
struct ColdInputs {
  std::vector<std::string> names;
  double bytes = 0;
  double bytes_read = 0;  ///< By one call, which skips the experts that no row uses.
};

ColdInputs cold_inputs(const Computation& computation);

}  // namespace onegpu::app
