// The stand-in for CUDA's driver cannot run a cubin. It has these functions, by kernels' names.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace stand_in {

/// A module's, by their symbols.
using Variables = std::map<std::string, std::vector<std::byte>>;

struct Launch {
  std::array<unsigned, 3> grid{}, block{};
  unsigned shared_bytes = 0;
  std::vector<std::vector<std::byte>> arguments;
  Variables* variables = nullptr;
};

struct Kernel {
  std::string name;  ///< A part of its symbol.
  std::vector<std::size_t> parameter_bytes;
  /// False for an illegal address.
  bool (*run)(const Launch&);
};

const std::vector<Kernel>& kernels();
Variables new_variables();

}  // namespace stand_in
