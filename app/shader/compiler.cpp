#include "shader/compiler.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <utility>

#include "files/files.hpp"
#include "model/text.hpp"
#include "platform/bundled_tool.hpp"
#include "platform/subprocess.hpp"
#include "platform/temporary_folder.hpp"
#include "shader/spirv_reflection.hpp"

namespace onegpu::app {
namespace {

constexpr std::size_t most_remembered = 512;

struct Outcome {
  bool compiled = false;
  std::string bytes;  ///< The module, or else the compiler's messages.
};

/// The user's choice, else the one that built this program, else the system's.
std::string find_glslang() {
  if (const char* chosen = std::getenv("ONEGPU_GLSLANG")) return chosen;
  if (auto bundled = bundled_tool("glslang")) return std::move(*bundled);
  for (const char* program : {"glslang", "glslangValidator"}) {
    if (run_to_end({program, "--version"}).succeeded) return program;
  }
  throw InputError(
      "glslang is needed to compile it. Install glslang-tools, name the program in "
      "ONEGPU_GLSLANG, or give a .spv file");
}

std::vector<std::string> arguments_for(const Compilation& compilation, std::string_view source) {
  std::vector<std::string> words{"--quiet", "--target-env",         "vulkan1.3", "-S", "comp",
                                 "-e",      compilation.entry_point};
  if (lower_case(compilation.path).ends_with(".hlsl")) {
    words.emplace_back("-D");
  } else {
    words.insert(words.end(), {"--source-entrypoint", "main"});
    // Shaders that are written for glslc take this for granted.
    if (source.find("#include") != std::string_view::npos) {
      words.emplace_back("-P#extension GL_GOOGLE_include_directive : enable");
    }
  }
  if (compilation.with_lines) words.emplace_back("-g");
  for (const auto& [name, text] : compilation.macros) words.push_back("-D" + name + "=" + text);
  for (const std::string& folder : compilation.include_folders) words.push_back("-I" + folder);
  words.push_back(compilation.path.starts_with('-') ? "./" + compilation.path : compilation.path);
  return words;
}

Outcome run_glslang(std::vector<std::string> words) {
  const TemporaryFolder folder;
  const std::string module = (folder.path() / "shader.spv").string();
  words.insert(words.begin(), {find_glslang(), "-o", module});
  const auto [compiled, messages] = run_to_end(std::move(words));
  return {compiled, compiled ? read_text(module) : messages};
}

}  // namespace

std::vector<std::uint32_t> compile(const Compilation& compilation) {
  const std::string source = read_text(compilation.path);
  if (lower_case(compilation.path).ends_with(".spv")) return spirv_words(source);
  if (source.empty()) throw InputError("it is empty");

  thread_local std::map<std::pair<std::vector<std::string>, std::string>, Outcome> remembered;
  if (remembered.size() > most_remembered) remembered.clear();
  const std::pair key{arguments_for(compilation, source), source};
  auto found = remembered.find(key);
  if (found == remembered.end()) found = remembered.emplace(key, run_glslang(key.first)).first;
  const auto& [compiled, bytes] = found->second;
  if (!compiled) throw CompileError(fmt::format("glslang failed:\n{}", trim(bytes)));
  return spirv_words(bytes);
}

}  // namespace onegpu::app
