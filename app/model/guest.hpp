// A guest is a user's shader or program that runs in place of our kernel.
#pragma once

#include <string>
#include <string_view>

#include "model/case.hpp"

namespace onegpu::app {

inline bool is_guest(const Case& the_case) {
  return the_case.by<GuestShader>() || the_case.by<GuestProgram>();
}

inline bool needs_device(const Case& the_case) {
  return the_case.by<OurKernel>() || the_case.by<GuestShader>();
}

/// False for an output that was made before the run.
inline bool is_timed(const Case& the_case) {
  return the_case.by<OurKernel>() || is_guest(the_case);
}

/// The shader or the output that the case reads, or else empty.
std::string producer_file(const Case& the_case);

/// A seed that no kernel can have stored the answers to.
std::uint64_t draw_fresh_seed();

/// The case as it is to run: a guest gets a fresh seed, unless it was given one.
Case with_fresh_seed(Case the_case);

/// Its part of the id, as in "shader=split.yaml/SLICES=2" or "backend=onegpu.torch".
std::string guest_name(const Case& the_case);

/// The script or module that a shell command runs, or else its program.
std::string name_of_command(std::string_view command);

}  // namespace onegpu::app
