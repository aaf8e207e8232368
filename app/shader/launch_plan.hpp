// A user's CUDA or OpenCL kernels for one problem, with every expression worked out. Compiling
// them needs a driver, so their parameters' types are not known yet.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "kernel_source/source_files.hpp"
#include "shader/words.hpp"

namespace onegpu::app {

/// Along x, y and z.
using Sizes = std::array<std::uint64_t, 3>;

/// What is compiled as one, so that its kernels share their global variables.
struct NativeSource {
  std::vector<SourceFile> files;
  std::map<std::string, std::string> macros;
  std::vector<std::string> include_folders, options;
  std::vector<std::string> kernels;  ///< As C++ names them, with any template arguments.
  std::set<std::string> variables;   ///< Those that the host fills.

  auto operator<=>(const NativeSource&) const = default;
};

/// Each reading that its text allows. `bias`, for one, is both a tensor and a switch.
struct PlannedArgument {
  std::string text, place;  ///< For messages.
  std::optional<std::string> buffer;
  std::uint64_t added_bytes = 0;  ///< To the buffer's start.
  /// The type of the buffer's elements, where the manifest leaves it to the problem.
  std::optional<std::string> implied_type;
  std::optional<std::uint64_t> local_bytes;
  std::optional<double> number;
  bool is_real = false;
  std::optional<Words> members;
};

struct PlannedLaunch {
  std::string place;                    ///< For messages.
  std::size_t source = 0, kernel = 0;   ///< In the plan's sources, and in that one's kernels.
  std::vector<std::string> parameters;  ///< Their names, if the source shows them.
  std::vector<PlannedArgument> arguments;
  /// Without them OpenCL chooses, and `groups` counts threads.
  std::optional<Sizes> threads;
  Sizes groups{1, 1, 1};
  std::uint64_t shared_bytes = 0;
  std::map<std::string, std::uint64_t> cleared;  ///< Buffers, and their bytes.
  std::map<std::string, std::string> variables;  ///< Each with the tensor that fills it.
};

/// A type in which a tensor is stored for the kernels, in place of the problem's.
enum class WiderType { f64, f32, s32 };

struct LaunchPlan {
  std::vector<NativeSource> sources;
  std::vector<PlannedLaunch> launches;
  std::map<std::string, WiderType> widened;  ///< By the names of tensors.
};

}  // namespace onegpu::app
