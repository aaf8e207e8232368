// The options that bring in other programs, and the cases that they and users' shaders add.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "suite/workload.hpp"

namespace onegpu::app {

/// None of them is a key of a suite, since opening a file must never start a command.
struct GuestOptions {
  std::vector<std::string> backends;
  std::string alias;
  bool peers = false;
  bool alone = false;
  std::string export_folder;
  std::string candidates_folder;
};

std::vector<Option> guest_flags();

/// Throws InputError, as do the others.
GuestOptions guest_options(const Arguments& arguments);

/// Makes a case of each combination of a shader's parameters and of each back end, beside ours.
void add_guests(Workload& workload, const GuestOptions& options);

/// Refuses now what would go wrong with a case's files when its turn comes.
void check_case_files(const Workload& workload);

/// Writes the jobs of every case into the folder.
ExitCode export_jobs(const Workload& workload, const std::string& folder);

}  // namespace onegpu::app
