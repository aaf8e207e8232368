// Compiles a source that may have host code in it.
#pragma once

#include <fmt/format.h>

#include "kernel_source/host_code.hpp"
#include "shader/compiler.hpp"
#include "shader/launch_plan.hpp"

namespace onegpu::app {

/// Returns `compile(files, is_stripped)`. The files are first tried as they are, so that nothing
/// is guessed about a source that a compiler takes.
auto compile_device_code(const NativeSource& source, Dialect dialect, const auto& compile) {
  try {
    return compile(source.files, false);
  } catch (const CompileError&) {
    std::string also_used = fmt::format("{}", fmt::join(source.kernels, " "));
    for (const auto& [name, text] : source.macros) also_used += " " + text;
    const DeviceCode code = without_host_code(source.files, dialect, also_used);
    try {
      return compile(code.files, true);
    } catch (const CompileError& error) {
      if (code.dropped_headers.empty()) throw;
      throw CompileError(
          fmt::format("{}\nThese headers were left out, as the host's or as not found: {}",
                      error.what(), fmt::join(code.dropped_headers, ", ")));
    }
  }
}

}  // namespace onegpu::app
