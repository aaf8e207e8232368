// The embedded SPIR-V modules, and what is taken out of them before a driver gets one.
#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <set>
#include <string>

#include "onegpu/error.hpp"
#include "vulkan/dead_calls.hpp"
#include "vulkan/modules.hpp"
#include "vulkan/spirv_words.hpp"

namespace onegpu::vk::test {
namespace {

TEST(Modules, UnpackOnceAndEndInAZero) {
  EXPECT_EQ(module_words("gemm/plain").front(), spv::MagicNumber);
  for (const PackedModule& module : packed_modules()) {
    const std::string_view bytes = module_bytes(module.name);
    EXPECT_EQ(*std::to_address(bytes.end()), 0) << module.name;
    EXPECT_EQ(module_bytes(module.name).data(), bytes.data()) << module.name;
  }
}

TEST(Modules, ThatTheBuildLacksAreUnsupported) {
  EXPECT_THROW(module_bytes("gemm/absent"), Unsupported);
}

// Without cmake/OptimiseBf16.cmake, an optimised one keeps its dead code, which can double it.
TEST(Modules, ForBf16NameTheirExtensionAndAreAboutAsSmallAsThoseForF16) {
  for (const auto& [name, bytes, xz] : packed_modules()) {
    if (!name.ends_with(".bf16")) continue;
    EXPECT_NE(module_bytes(name).find("SPV_KHR_bfloat16"), std::string_view::npos) << name;
    const std::string for_f16 = std::string(name.substr(0, name.rfind('.'))) + ".f16";
    EXPECT_LE(bytes, module_bytes(for_f16).size() * 5 / 4) << name;
  }
}

// The validation layer folds their sums into a module that it then calls invalid, and Mesa selects
// only the first component of two.
TEST(Modules, ComputeNoVectorAsASpecializationConstant) {
  for (const auto& [name, bytes, xz] : packed_modules()) {
    const auto code = module_words(name);
    if (code.front() != spv::MagicNumber) continue;
    std::set<std::uint32_t> vector_types;
    for (const Instruction words : instructions_of(code)) {
      if (opcode_of(words) == spv::OpTypeVector) vector_types.insert(words[1]);
      if (opcode_of(words) == spv::OpSpecConstantOp) {
        EXPECT_FALSE(vector_types.contains(words[1])) << name << ", the id " << words[2];
      }
    }
  }
}

/// The ids of a hand-made module.
enum Id : std::uint32_t {
  no_type = 1,
  integer,
  boolean,
  three,
  setting,
  is_three,
  is_not_three,
  argument,
  entry,
  start,
  if_true,
  if_false,
  after,
  called_if_true,
  called_if_false,
  called_after,
  result,
};

/// if (condition) called_if_true(); else int result = called_if_false(); called_after();
/// `setting` is the specialization constant 1, and 3 by default.
Words module_that_branches_on(std::uint32_t condition) {
  Words code(header_words);
  const auto add = [&](spv::Op opcode, const Words& operands) {
    code.push_back(first_word(opcode, operands.size() + 1));
    code.insert(code.end(), operands.begin(), operands.end());
  };
  add(spv::OpDecorate, {setting, spv::DecorationSpecId, 1});
  add(spv::OpTypeVoid, {no_type});
  add(spv::OpConstant, {integer, three, 3});
  add(spv::OpSpecConstant, {integer, setting, 3});
  add(spv::OpSpecConstantOp, {boolean, is_three, spv::OpIEqual, setting, three});
  add(spv::OpSpecConstantOp, {boolean, is_not_three, spv::OpLogicalNot, is_three});
  add(spv::OpFunction, {no_type, entry, 0, 0});
  add(spv::OpLabel, {start});
  add(spv::OpBranchConditional, {condition, if_true, if_false});
  add(spv::OpLabel, {if_true});
  add(spv::OpFunctionCall, {no_type, result + 1, called_if_true});
  add(spv::OpBranch, {after});
  add(spv::OpLabel, {if_false});
  add(spv::OpFunctionCall, {integer, result, called_if_false});
  add(spv::OpBranch, {after});
  add(spv::OpLabel, {after});
  add(spv::OpFunctionCall, {no_type, result + 2, called_after});
  add(spv::OpReturn, {});
  return code;
}

Words calls_left(std::uint32_t condition, const Words& constants) {
  const Words code = without_dead_calls(module_that_branches_on(condition), constants);
  Words called;
  for (const Instruction words : instructions_of(code)) {
    if (opcode_of(words) == spv::OpFunctionCall) called.push_back(words[3]);
  }
  return called;
}

TEST(DeadCalls, AreThoseThatTheConstantsRuleOut) {
  EXPECT_EQ(calls_left(is_three, {0, 3}), (Words{called_if_true, called_after}));
  EXPECT_EQ(calls_left(is_three, {3, 4}), (Words{called_if_false, called_after}));
  EXPECT_EQ(calls_left(is_not_three, {0, 4}), (Words{called_if_true, called_after}));
}

TEST(DeadCalls, GoByTheDefaultOfAConstantThatIsNotGiven) {
  EXPECT_EQ(calls_left(is_three, {4}), (Words{called_if_true, called_after}));
}

TEST(DeadCalls, AreNoneWhereTheConditionIsUnknown) {
  const Words code = module_that_branches_on(argument);
  EXPECT_EQ(without_dead_calls(code, Words{0, 3}), code);
}

TEST(DeadCalls, LeaveTheirResultDefined) {
  const Words code = without_dead_calls(module_that_branches_on(is_three), Words{0, 3});
  const Words undefined{first_word(spv::OpUndef, 3), integer, result};
  EXPECT_FALSE(std::ranges::search(code, undefined).empty());
}

}  // namespace
}  // namespace onegpu::vk::test
