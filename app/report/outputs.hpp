// The files that a running command writes.
#pragma once

#include <string>

#include "report/files.hpp"
#include "report/report.hpp"

namespace onegpu::app {

/// An empty path is not written.
struct OutputPaths {
  std::string json, csv, junit, benchmark_json, markdown;
};

/// If so, nothing else may be printed there.
bool writes_to_stdout(const OutputPaths& paths);

/// To call before the work starts. Throws InputError if two paths are the same, and WriteError.
void check_outputs(const OutputPaths& paths);

/// Writes every file that it can, then throws WriteError if one failed.
void write_outputs(const Report& report, const OutputPaths& paths);

/// For `--device all`: r.json becomes r.0.json for device 0. Throws InputError for stdout.
OutputPaths for_device(const OutputPaths& paths, std::uint32_t device_index);

}  // namespace onegpu::app
