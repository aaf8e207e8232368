// Walking the instructions of a SPIR-V module.
#pragma once

#include <cstdint>
#include <span>
#include <spirv/unified1/spirv.hpp>
#include <vector>

namespace onegpu::vk {

using Words = std::vector<std::uint32_t>;
using Instruction = std::span<const std::uint32_t>;

inline constexpr std::size_t header_words = 5;

constexpr std::uint32_t first_word(spv::Op opcode, std::uint32_t length) {
  return length << spv::WordCountShift | opcode;
}

constexpr spv::Op opcode_of(Instruction instruction) {
  return static_cast<spv::Op>(instruction.front() & spv::OpCodeMask);
}

/// The module must be well formed, as the embedded ones are.
inline std::vector<Instruction> instructions_of(std::span<const std::uint32_t> code) {
  std::vector<Instruction> instructions;
  for (auto rest = code.subspan(header_words); !rest.empty();) {
    instructions.push_back(rest.first(rest.front() >> spv::WordCountShift));
    rest = rest.subspan(instructions.back().size());
  }
  return instructions;
}

}  // namespace onegpu::vk
