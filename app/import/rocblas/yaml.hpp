// The YAML of rocBLAS and hipBLASLt: a list of maps, each of which names its function.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "import/log/logged_call.hpp"
#include "suite/tree.hpp"

namespace onegpu::app {

/// Whether the line has the key `rocblas_function`, or hipBLASLt's `function: matmul`.
bool names_blas_function(std::string_view line);

/// Whether a map of the text goes on for several lines, so that it is YAML and no log.
bool has_spread_blas_maps(std::string_view text);

/// In a log, a map is one line.
std::optional<LoggedCall> find_blas_map(std::string_view line, const Place& place);
LoggedCall blas_map_call(std::string_view map, const Place& place);

/// A ForeignEntryReader.
bool read_blas_entry(std::span<const Member> entry, const Place& place, Loader& loader);

}  // namespace onegpu::app
