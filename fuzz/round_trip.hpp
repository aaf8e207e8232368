// What must hold for any input at all. The fuzzers and the seeded tests both check it.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "import/importer.hpp"
#include "suite/suite_writer.hpp"

namespace onegpu::app {

/// As a built-in suite, the text can include no file of this machine. Throws InputError.
inline Workload load_text(std::string text, std::string_view format) {
  InputFile file(Source{"input", std::move(text)});
  Importer importer;
  importer.load(file, format);
  Workload workload = importer.take();
  merge_repeats(workload);
  return workload;
}

/// False if the text is refused. If it is not, its YAML must read back as the same cases, or this
/// throws std::logic_error. An empty `format` is detected.
inline bool check_round_trip(std::string text, std::string_view format) {
  Workload first;
  try {
    first = load_text(std::move(text), format);
  } catch (const InputError&) {
    return false;
  }
  const std::string yaml = to_yaml(first);
  try {
    const Workload second = load_text(yaml, "yaml");
    if (to_yaml(second) != yaml) throw InputError("it comes back as\n" + to_yaml(second));
    for (std::size_t i = 0; i < first.size(); ++i) {
      const Result before = describe(first[i]);
      const Result after = describe(second.at(i));
      if (before.problem != after.problem) throw InputError(before.id + " is another problem");
    }
  } catch (const InputError& error) {
    throw std::logic_error("this does not read back:\n" + yaml + error.what());
  }
  return true;
}

}  // namespace onegpu::app
