// The kinds of file that hold problems.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "suite/source.hpp"

namespace onegpu::app {

class Loader;

struct Format {
  std::string_view name;  ///< For --from.
  void (*read)(const Source&, Loader&) = nullptr;
};

std::vector<std::string_view> format_names();

/// Both throw InputError.
const Format& format_named(std::string_view name);
const Format& detect_format(const Source& source);

/// Suites, earlier reports, and rocBLAS's YAML.
void read_yaml(const Source& source, Loader& loader);
void read_json(const Source& source, Loader& loader);

/// CSV and TSV: our field names, our reports, and DeepBench's two tables.
void read_table(const Source& source, Loader& loader);

void read_benchdnn(const Source& source, Loader& loader);
/// Whether the line starts as one of a benchdnn batch file does.
bool is_benchdnn_line(std::string_view line);

/// Command lines of MIOpenDriver, rocblas-bench and hipblaslt-bench, and rocBLAS's YAML lines,
/// among any other lines of a log.
void read_log(const Source& source, Loader& loader);
bool is_log_line(std::string_view line);

}  // namespace onegpu::app
