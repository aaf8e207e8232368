// The header of a GGUF file: its metadata, and each tensor's name, sizes and type.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "suite/input_file.hpp"

namespace onegpu::app {

inline constexpr std::string_view gguf_signature = "GGUF";

struct GgufTensor {
  std::string name;
  std::vector<std::uint64_t> sizes;  ///< The innermost first.
  std::string type;                  ///< ggml's name, in lower case.
};

struct GgufHeader {
  std::string architecture;
  /// The metadata that are whole numbers or switches.
  std::map<std::string, std::uint64_t> numbers;
  std::vector<GgufTensor> tensors;
};

/// Reads no weight. Throws InputError.
GgufHeader read_gguf_header(InputFile& file);

}  // namespace onegpu::app
