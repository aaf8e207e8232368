#include "sanitizer/source_lines.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <utility>

namespace onegpu::app::sanitizer {
namespace {

/// The instruction of NonSemantic.Shader.DebugInfo.100 that stands for OpLine.
constexpr std::uint32_t debug_line = 103;

std::string file_name(const std::string& path) {
  return std::filesystem::path(path).filename().string();
}

}  // namespace

SourceLines::SourceLines(const Module& module, std::string source)
    : module_(module), source_(std::move(source)) {}

void SourceLines::follow(const Instruction& instruction) {
  if (instruction.opcode == spv::OpFunction) {
    // The name of a GLSL function goes on with its parameters' types.
    const std::string name = module_.name(instruction[1]);
    const std::string function = name.empty() ? "" : name.substr(0, name.find('(')) + "() of ";
    here_ = fmt::format("{}{} (compile it with -g for the line)", function, file_name(source_));
  } else if (instruction.opcode == spv::OpLine) {
    go_to(instruction[0], instruction[1]);
  } else if (instruction.opcode == spv::OpExtInst && instruction[3] == debug_line &&
             module_.definition(instruction[2]).text(1).starts_with("NonSemantic.Shader.Debug")) {
    go_to(module_.definition(instruction[4])[4], module_.definition(instruction[5])[2]);
  }
}

void SourceLines::go_to(Id file, std::uint32_t line) {
  const std::string path = module_.definition(file).text(1);
  here_ = fmt::format("{}:{}", file_name(path.empty() ? source_ : path), line);
}

}  // namespace onegpu::app::sanitizer
