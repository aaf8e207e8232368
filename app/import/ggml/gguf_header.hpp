// The header of a GGUF file: its metadata, and each tensor's name, sizes and type.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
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
  std::map<std::string, float> reals;
  /// The short arrays of whole numbers, such as those with an item for each block.
  std::map<std::string, std::vector<std::uint64_t>> lists;
  std::vector<GgufTensor> tensors;

  /// These take the key without the architecture, as in "block_count".
  [[nodiscard]] std::optional<std::uint64_t> number(std::string_view key) const;
  [[nodiscard]] std::optional<float> real(std::string_view key) const;
  /// The block's item of a list, or the one number that all blocks have.
  [[nodiscard]] std::optional<std::uint64_t> of_block(std::string_view key,
                                                      std::uint64_t block) const;
  [[nodiscard]] std::string whole_key(std::string_view key) const;
};

/// From its number in ggml.h.
std::string ggml_type_name(std::uint64_t number);

/// Reads no weight. Throws InputError.
GgufHeader read_gguf_header(InputFile& file);

}  // namespace onegpu::app
