// How to compile and dispatch a user's kernels. docs/your-kernel.md describes the file.
// Each Word is an expression or a name, with its place in the file.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "shader/api.hpp"
#include "suite/source.hpp"

namespace onegpu::app {

/// A value in the push constants or in a uniform block.
struct Argument {
  Word value;                      ///< For an address, the bytes that are added to it.
  std::optional<Word> address_of;  ///< A buffer.
};

/// A descriptor's set, and its number there.
using Slot = std::pair<std::uint32_t, std::uint32_t>;

struct ManifestBinding {
  Word buffer;  ///< For a uniform block, only its place counts.
  std::optional<std::vector<Argument>> uniform;
};

struct Parameter {
  Word name;
  std::vector<Word> values;
};

/// Of a CUDA or OpenCL kernel.
struct KernelArgument {
  Word value;                                    ///< For a struct, only its place counts.
  std::optional<std::vector<Argument>> members;  ///< Of a struct or a vector.
};

/// What is absent is as for a bare shader.
struct ManifestPass {
  Word source;                     ///< As seen from the working folder.
  std::string entry_point;         ///< Empty for the only kernel of a CUDA or OpenCL source.
  std::vector<Parameter> defines;  ///< With one value each.
  std::optional<std::map<Slot, ManifestBinding>> bindings;
  std::optional<std::vector<Argument>> push;
  std::map<std::uint32_t, Word> constants;
  std::optional<std::vector<Word>> groups;
  std::optional<Word> subgroup_size;
  std::vector<Word> cleared;

  // For CUDA and OpenCL.
  std::vector<KernelArgument> arguments;
  std::optional<std::vector<Word>> threads;
  std::optional<Word> shared_bytes;
  std::vector<Word> template_arguments;
  std::vector<std::pair<Word, Word>> variables;  ///< Each with the tensor that fills it.
  std::vector<Word> options;                     ///< For the compiler.
};

struct Manifest {
  std::shared_ptr<const Source> file;  ///< Null for a bare shader.
  Api api = Api::vulkan;               ///< Of all its passes.
  std::vector<Parameter> parameters;
  std::vector<Word> requirements;
  std::vector<std::string> include_folders;
  std::vector<std::pair<Word, Word>> scratch;  ///< Names and bytes.
  std::vector<ManifestPass> passes;
  std::vector<Word> expressions;  ///< All of the above, so that their names can be checked.
};

/// A .yaml or .yml file is read. Any other is a bare shader, which is one pass with every default.
/// Throws InputError, with the file and the line.
Manifest manifest_of(const std::string& path);

/// Vulkan for a case that has no shader, or whose manifest cannot be read.
Api api_of(const Case& the_case);

/// Reads `address(a) + 4` too.
Argument argument_from(const Word& word);

/// Throws InputError unless the name can be a macro's and an expression's.
void check_parameter_name(const Word& name);

/// The parts between commas, but for those commas that stand in brackets.
std::vector<Word> split_list(const Word& list);

}  // namespace onegpu::app
