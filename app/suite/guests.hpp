// The cases of users' shaders and programs, and their place beside ours.
#pragma once

#include <span>
#include <string>

#include "suite/workload.hpp"

namespace onegpu::app {

/// Where different files have one name, gives each an alias with as many folders as tell them
/// apart.
void tell_shaders_apart(Workload& workload);

/// Puts our own kernel's case before each that runs a user's shader.
void add_cases_beside_shaders(Workload& workload);

/// Puts a case for each command after each of ours. `alias` names the command, if there is only
/// one.
void add_backends(Workload& workload, std::span<const std::string> commands,
                  const std::string& alias);

/// For --peer.
void make_backends_peers(Workload& workload);

/// Throws InputError if no guest is left.
void keep_only_guests(Workload& workload);

}  // namespace onegpu::app
