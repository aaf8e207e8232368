#include "import/onnx/inference.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <string_view>
#include <utility>
#include <vector>

#include "model/case.hpp"
#include "model/text.hpp"
#include "platform/subprocess.hpp"

namespace onegpu::app {
namespace {

constexpr std::string_view list_layers =
#include "list_layers.inc"
    ;
constexpr std::string_view onnx_graph =
#include "onnx_graph.inc"
    ;
constexpr std::string_view onnx_attention =
#include "onnx_attention.inc"
    ;
constexpr std::string_view onnx_epilogue =
#include "onnx_epilogue.inc"
    ;
constexpr std::string_view onnx_runtime =
#include "onnx_runtime.inc"
    ;

/// Runs the modules whose names and texts are its first arguments, each of which may import those
/// before it. The last is the main one.
constexpr std::string_view run_modules = R"(
import sys, types
name = None
while name != "__main__":
    name, text = sys.argv.pop(1), sys.argv.pop(1)
    sys.modules[name] = types.ModuleType(name)
    exec(text, vars(sys.modules[name]))
)";

/// The user's choice, else the one that was set up for this build, else the system's.
std::string find_python() {
  if (const char* chosen = std::getenv("ONEGPU_ONNX_PYTHON")) return chosen;
  std::error_code absent;
  return std::filesystem::exists(ONEGPU_BUILD_ONNX_PYTHON, absent) ? ONEGPU_BUILD_ONNX_PYTHON
                                                                   : "python3";
}

}  // namespace

std::string infer_onnx_layers(const std::string& path, const ModelSizes& sizes) {
  const std::string python = find_python();
  // With the first, nothing is imported from the working folder, which may be the model's own.
  std::vector<std::string> words{"env", "PYTHONSAFEPATH=1",      "OPENBLAS_NUM_THREADS=1", python,
                                 "-c",  std::string(run_modules)};
  for (const auto& [name, text] : {std::pair{"onnx_graph", onnx_graph},
                                   {"onnx_attention", onnx_attention},
                                   {"onnx_epilogue", onnx_epilogue},
                                   {"onnx_runtime", onnx_runtime},
                                   {"__main__", list_layers}}) {
    words.insert(words.end(), {name, std::string(text)});
  }
  words.push_back(path);
  for (const auto& [name, size] : sizes.dims()) words.push_back(fmt::format("{}={}", name, size));
  const auto [succeeded, output] = run_to_end(std::move(words));
  const std::string_view text = trim(output);
  const std::string_view last_line = text.substr(text.rfind('\n') + 1);  // Warnings come before it.
  if (succeeded && last_line.starts_with('{')) return std::string(last_line);
  if (run_to_end({python, "-P", "-c", "import onnx"}).succeeded) {
    throw InputError(fmt::format("{}: ONNX's library stopped on it: {:.300}", path, last_line));
  }
  throw InputError(fmt::format(
      "{}: reading ONNX needs Python 3.11 or later with the package onnx, and {} has none. Run "
      "scripts/setup, or name a Python that has it in ONEGPU_ONNX_PYTHON",
      path, python));
}

}  // namespace onegpu::app
