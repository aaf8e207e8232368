#include "import/onnx/inference.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string_view>

#include "model/case.hpp"
#include "model/text.hpp"

namespace onegpu::app {
namespace {

constexpr std::string_view list_layers =
#include "list_layers.inc"
    ;

/// The user's choice, else the one that was set up for this build, else the system's.
std::string find_python() {
  if (const char* chosen = std::getenv("ONEGPU_ONNX_PYTHON")) return chosen;
  std::error_code absent;
  return std::filesystem::exists(ONEGPU_BUILD_ONNX_PYTHON, absent) ? ONEGPU_BUILD_ONNX_PYTHON
                                                                   : "python3";
}

struct Outcome {
  bool succeeded = false;
  std::string last_line;  ///< Of all that it printed: warnings come before the answer.
};

Outcome run(const std::string& command) {
  // NOLINTNEXTLINE(bugprone-command-processor): each word is quoted
  std::FILE* pipe = popen(command.c_str(), "r");
  if (pipe == nullptr) return {false, "no process could be started"};
  std::string output;
  std::array<char, 1 << 16> block{};
  while (const std::size_t size = std::fread(block.data(), 1, block.size(), pipe)) {
    output.append(block.data(), size);
  }
  const std::string_view text = trim(output);
  return {pclose(pipe) == 0, std::string(text.substr(text.rfind('\n') + 1))};
}

}  // namespace

std::string infer_onnx_layers(const std::string& path, const ModelSizes& sizes) {
  const std::string python = find_python();
  // With the first, nothing is imported from the working folder, which may be the model's own.
  std::string command = fmt::format("PYTHONSAFEPATH=1 OPENBLAS_NUM_THREADS=1 {} -c {} {}",
                                    shell_word(python), shell_word(list_layers), shell_word(path));
  for (const auto& [name, size] : sizes.dims())
    command += " " + shell_word(fmt::format("{}={}", name, size));
  Outcome outcome = run(command + " 2>&1 </dev/null");
  if (outcome.succeeded && outcome.last_line.starts_with('{')) return std::move(outcome.last_line);
  if (run(shell_word(python) + " -P -c 'import onnx' 2>&1 </dev/null").succeeded) {
    throw InputError(
        fmt::format("{}: ONNX's library stopped on it: {:.300}", path, outcome.last_line));
  }
  throw InputError(fmt::format(
      "{}: reading ONNX needs Python 3.11 or later with the package onnx, and {} has none. Run "
      "scripts/setup, or name a Python that has it in ONEGPU_ONNX_PYTHON",
      path, python));
}

}  // namespace onegpu::app
