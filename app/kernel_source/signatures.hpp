// The kernels of a source as they are written, for a draft manifest and for messages.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "kernel_source/declarations.hpp"
#include "kernel_source/source_files.hpp"

namespace onegpu::app {

struct WrittenParameter {
  std::string name;
  std::string type;  ///< Its words, with a space between each two.
  bool is_pointer = false;
  bool is_read_only = false;
  bool is_local = false;  ///< OpenCL's pointer to shared memory.
};

struct Signature {
  std::string name;  ///< With its namespaces.
  std::vector<WrittenParameter> template_parameters, parameters;
  int dimensions = 1;  ///< Of the grid, as far as it looks at them.
  bool has_dynamic_shared_memory = false;
  std::vector<std::string> constant_arrays;  ///< CUDA's, that it reads and the host is to fill.
};

std::vector<Signature> kernels_in(std::span<const SourceFile> files);

/// Whether an OpenCL source has a variable that outlives a launch, as those from version 2.0 can.
bool has_lasting_variable(std::span<const SourceFile> files);

/// The keywords, and the macros that stand for one of them.
NameSet with_their_macros(NameSet keywords, const std::multimap<Token, std::vector<Token>>& macros);

}  // namespace onegpu::app
