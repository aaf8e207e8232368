// The options that every running command has, apart from those of each case.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/guest_options.hpp"
#include "gate/compare.hpp"
#include "gate/outputs.hpp"

namespace onegpu::app {

struct RunOptions {
  std::vector<std::string> globs;
  std::optional<Shard> shard;
  std::map<std::string, std::string> tags;
  OutputPaths outputs;
  std::string baseline;
  GateOptions gate;
  GuestOptions guests;
  std::string tuning;
  bool like_pytorch = false;
  bool peaks = false;
  bool every_device = false;
  bool dry_run = false;
  bool resume = false;
  bool validate = false;
  bool quiet = false;
};

std::vector<Option> run_flags();

/// Throws InputError.
RunOptions run_options(const Arguments& arguments);

}  // namespace onegpu::app
