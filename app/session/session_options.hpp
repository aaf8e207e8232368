// How a run goes, apart from its cases and its device.
#pragma once

#include <string>
#include <vector>

#include "gate/compare.hpp"
#include "gate/outputs.hpp"
#include "shader/api.hpp"

namespace onegpu::app {

struct SessionOptions {
  std::vector<std::string> globs;
  OutputPaths outputs;
  GateOptions gate;
  std::string tuning;
  bool peaks = false;
  bool validate = false;
  bool quiet = false;
  Api api = Api::vulkan;  ///< As in RunnerOptions.
};

}  // namespace onegpu::app
