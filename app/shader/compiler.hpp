// From a shader's file to SPIR-V.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "model/case.hpp"

namespace onegpu::app {

/// The compiler refused the source. It may take it with other macros.
class CompileError : public InputError {
 public:
  using InputError::InputError;
};

struct Compilation {
  std::string path;  ///< A .spv file is taken as it is, .hlsl is HLSL, and any other GLSL.
  std::string entry_point = "main";
  std::map<std::string, std::string> macros;
  std::vector<std::string> include_folders;
  bool with_lines = false;  ///< The module says which line each instruction is from.
};

/// Recent results are remembered, since a suite needs the same for case after case.
/// Throws InputError, or CompileError with the compiler's file and line.
std::vector<std::uint32_t> compile(const Compilation& compilation);

}  // namespace onegpu::app
