#include "import/onnx/inference.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <string_view>
#include <utility>
#include <vector>

#include "model/case.hpp"
#include "model/text.hpp"
#include "platform/bundled_tool.hpp"
#include "platform/host.hpp"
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

/// Runs the modules whose names and texts come on its input, with a zero byte after each. A module
/// may import those before it, but nothing from the working folder, which may be the model's own.
constexpr std::string_view run_modules = R"(
import sys
sys.path = [folder for folder in sys.path if folder]
import os, types
os.environ["OPENBLAS_NUM_THREADS"] = "1"
parts = sys.stdin.buffer.read().decode().split("\0")
for name, text in zip(parts[::2], parts[1::2]):
    sys.modules[name] = types.ModuleType(name)
    exec(text, vars(sys.modules[name]))
)";

/// The user's choice, else the one that was set up for this build, else the system's.
std::string find_python() {
  if (const char* chosen = std::getenv("ONEGPU_ONNX_PYTHON")) return chosen;
  return bundled_tool("onnx-python").value_or(usual_python);
}

}  // namespace

std::string infer_onnx_layers(const std::string& path, const ModelSizes& sizes) {
  const std::string python = find_python();
  std::string modules;  // Too long for a command line on Windows.
  for (const auto& [name, text] : {std::pair{"onnx_graph", onnx_graph},
                                   {"onnx_attention", onnx_attention},
                                   {"onnx_epilogue", onnx_epilogue},
                                   {"onnx_runtime", onnx_runtime},
                                   {"__main__", list_layers}}) {
    modules += fmt::format("{0}{2}{1}{2}", name, text, '\0');
  }
  std::vector<std::string> words{python, "-c", std::string(run_modules), path};
  for (const auto& [name, size] : sizes.dims()) words.push_back(fmt::format("{}={}", name, size));
  const auto [succeeded, output] = run_to_end(std::move(words), modules);
  const std::string_view text = trim(output);
  const std::string_view last_line = text.substr(text.rfind('\n') + 1);  // Warnings come before it.
  if (succeeded && last_line.starts_with('{')) return std::string(last_line);
  const std::string import_onnx = fmt::format("__main__{0}import onnx{0}", '\0');
  if (run_to_end({python, "-c", std::string(run_modules)}, import_onnx).succeeded) {
    throw InputError(fmt::format("{}: ONNX's library stopped on it: {:.300}", path, last_line));
  }
  throw InputError(fmt::format(
      "{}: reading ONNX needs Python 3.11 or later with the package onnx, and {} has none. Run "
      "scripts/setup in a clone, or pip install onnx, or name a Python that has it in "
      "ONEGPU_ONNX_PYTHON",
      path, python));
}

}  // namespace onegpu::app
