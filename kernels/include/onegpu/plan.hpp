// A plan is what a planner makes of a problem and a device: dispatches, constants, scratch size.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "onegpu/types.hpp"

namespace onegpu {

struct KernelOptions {
  Mode mode = Mode::fast;
  std::string variant;  ///< Empty: chosen by capability and shape.
  bool matrix_units = true;
  /// In f32 elements. Under a limit, a planner works in chunks or picks a variant that needs less.
  std::uint64_t max_scratch = std::numeric_limits<std::uint64_t>::max();
  /// B or the weights are constant, so the passes over them alone go into Plan::preparation.
  bool prepared = false;
  std::vector<std::string> avoided;  ///< Variants that are passed over unless they are forced.
  /// Into how many slices k is cut, as far as the variant allows. 0: by estimate.
  std::uint32_t slices = 0;
  /// A field, such as "m", whose value is given when a call is recorded. It ranges from `least` to
  /// its value in the problem. Planners then keep it out of their kernels' constants.
  std::string varying;
  std::uint64_t least = 1;
  /// Whether compiling passes over a matrix family that does not give its known answer.
  bool known_answers = true;
  bool portable = false;  ///< Only kernels written in GLSL.

  bool operator==(const KernelOptions&) const = default;
};

/// One row of an operation's variant table.
struct VariantInfo {
  std::string name;
  std::string family;          ///< Variants of a family differ only in their tiles.
  std::string description;     ///< One line on how it works.
  std::vector<DType> dtypes;   ///< That it takes for A, or for the images.
  bool deterministic = false;  ///< Every variant runs in fast mode; these also in deterministic.
  bool matrix_units = false;
  std::string unavailable_reason;    ///< Why the device runs it for no problem; else empty.
  bool needs_block_weights = false;  ///< It takes no B but one of a block type.
  bool needs_experts = false;        ///< It takes no product but a routed one.
  bool portable = true;              ///< Written in GLSL, and not in CUDA C++ for one kind of GPU.
};

/// The bytes of a buffer that a plan touches.
struct Operand {
  std::string name;
  std::uint64_t begin = 0, end = 0;  ///< Equal if the plan does not use the operand.
  bool written = false;
};

/// What makes one pipeline.
struct Kernel {
  std::string shader;                    ///< An embedded module.
  std::vector<std::uint32_t> constants;  ///< Specialization constants, by id.
  std::uint32_t subgroup_size = 0;       ///< Pinned, with full subgroups, unless 0.
  bool ptx = false;                      ///< The module is PTX, and not SPIR-V.
  auto operator<=>(const Kernel&) const = default;
};

/// A device address to be written into two words of a dispatch's arguments.
struct Address {
  static constexpr std::uint32_t scratch = std::numeric_limits<std::uint32_t>::max();
  std::uint32_t operand = 0;  ///< An index into Plan::operands, or `scratch`.
  std::uint64_t offset = 0;   ///< In bytes.
  bool operator==(const Address&) const = default;
};

/// A row of independent workgroups. It may be cut anywhere, so the push constants start with two
/// words that the executor fills: the number of the first workgroup, and a zero.
/// The addresses follow, then the words.
struct Dispatch {
  Kernel kernel;
  std::vector<Address> addresses;
  std::vector<std::uint32_t> words;
  std::uint32_t workgroups = 0;
  double flops = 0;          ///< An estimate of its work, for cutting long dispatches.
  bool independent = false;  ///< May overlap with the dispatch before it.
  bool operator==(const Dispatch&) const = default;
};

/// Scratch starts on a cache line, wherever the caller puts it. Plan::scratch has room for that.
inline constexpr std::uint64_t scratch_alignment = 128;

struct Plan {
  std::string variant;
  std::vector<Operand> operands;
  std::uint64_t scratch = 0;  ///< In f32 elements.
  std::vector<Dispatch> dispatches;
  std::vector<std::uint32_t> table;  ///< Copied to offset 0 of the scratch before they run.
  /// Runs once, before the first call and whenever B or the weights change. It writes the operand
  /// `prepared`, which calls then read. Both are empty where there is nothing to prepare.
  std::vector<Dispatch> preparation;
  double estimated_cycles = 0;  ///< Of the dispatches, by the device's profile.
  std::uint32_t slices = 1;     ///< Of k, each with workgroups of its own.
};

}  // namespace onegpu
