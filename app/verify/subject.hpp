// What is examined: anything that turns inputs into an output.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ops/operation.hpp"

namespace onegpu::app {

class Subject {
 public:
  virtual ~Subject() = default;

  /// Runs from a poisoned output. The arguments stay alive until the next call.
  virtual Array run(const Operation& operation, const Arrays& inputs) = 0;
  /// Does the last run again. Returns nothing if the output has the bits of `earlier`.
  virtual std::optional<Array> rerun(const Array& earlier) = 0;
  /// What those runs wrote outside their output, a line for each tensor.
  virtual std::vector<std::string> stray_writes() = 0;
};

}  // namespace onegpu::app
