// A user's shaders for one problem: compiled, and with every expression worked out.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "onegpu/shader.hpp"
#include "ops/operation.hpp"
#include "shader/compiler.hpp"
#include "shader/launch_plan.hpp"
#include "shader/manifest.hpp"
#include "shader/parameters.hpp"
#include "shader/words.hpp"

namespace onegpu::app {

struct PlannedBinding {
  Slot slot;
  std::string buffer;  ///< A tensor or a scratch buffer, unless it is a uniform block.
  std::optional<Words> uniform;
};

struct PlannedPass {
  std::string source;
  Compilation compilation;
  std::vector<std::uint32_t> code;
  ShaderOptions options;
  std::array<std::uint64_t, 3> workgroup{}, groups{1, 1, 1};
  std::vector<PlannedBinding> bindings;
  Words push;
  std::map<std::string, std::uint64_t> cleared;  ///< Buffers, and their bytes.
};

struct ScratchBuffer {
  std::uint64_t offset = 0, bytes = 0;
};

struct ShaderPlan {
  std::vector<PlannedPass> passes;               ///< For Vulkan.
  LaunchPlan native;                             ///< For CUDA or OpenCL.
  std::map<std::string, ScratchBuffer> scratch;  ///< They lie in one buffer, of scratch_bytes.
  std::uint64_t scratch_bytes = 0;
  std::string first_tensor;        ///< One that every problem has.
  std::string hash;                ///< Of the manifest, and the SPIR-V or the sources.
  std::vector<std::string> notes;  ///< For the result's message.
};

/// The shader of a case, with one combination of its parameters.
class UserShader {
 public:
  /// Throws InputError, or Unsupported if the problem does not meet the manifest's requirements.
  explicit UserShader(const Case& the_case);

  /// For the case's operation, or for the one of another pass of its check.
  /// Throws InputError, CompileError or Unsupported.
  [[nodiscard]] ShaderPlan plan(const Operation& operation) const;

  [[nodiscard]] Api api() const { return manifest_.api; }
  [[nodiscard]] bool has_manifest() const { return manifest_.file != nullptr; }

 private:
  Manifest manifest_;
  Defines defines_;
};

}  // namespace onegpu::app
