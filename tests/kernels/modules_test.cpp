// What must hold of every embedded SPIR-V module.
#include <gtest/gtest.h>

#include <set>

#include "vulkan/spirv.hpp"

namespace onegpu::test {
namespace {

// The validation layer folds their sums into a module that it then calls invalid, and Mesa selects
// only the first component of two.
TEST(Modules, ComputeNoVectorAsASpecializationConstant) {
  constexpr std::uint32_t op_type_vector = 23;
  constexpr std::uint32_t op_spec_constant_op = 52;
  constexpr std::size_t header_words = 5;
  for (const auto& [name, code] : vk::embedded_modules()) {
    std::set<std::uint32_t> vector_types;
    for (std::size_t at = header_words; at < code.size(); at += code[at] >> 16) {
      const std::uint32_t opcode = code[at] & 0xffff;
      if (opcode == op_type_vector) vector_types.insert(code[at + 1]);
      if (opcode == op_spec_constant_op) {
        EXPECT_FALSE(vector_types.contains(code[at + 1])) << name << ", at word " << at;
      }
    }
  }
}

}  // namespace
}  // namespace onegpu::test
