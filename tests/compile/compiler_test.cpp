// The compiler of the library's own device.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <vector>

#include "compile/devices.hpp"
#include "onegpu/profile.hpp"

namespace onegpu::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr GemmProblem square{.m = 64, .n = 64, .k = 64};

class Compiling : public testing::Test {
 protected:
  [[nodiscard]] std::string variant(const KernelOptions& options = {}) const {
    return compiler.compile(square, options).plan().variant;
  }

  const Device device = validated_device();
  const Compiler compiler = device.compiler();
};

TEST_F(Compiling, APlanIsMadeOnceForExactlyItsProblemAndOptions) {
  const Compiled first = compiler.compile(square);
  EXPECT_EQ(&device.compiler().compile(square).plan(), &first.plan());
  GemmProblem doubled = square;  // It shares the tuning key.
  doubled.alpha = 2;
  EXPECT_NE(compiler.compile(doubled).plan().dispatches, first.plan().dispatches);
  EXPECT_NE(variant({.avoided = {first.plan().variant}}), first.plan().variant);
}

TEST_F(Compiling, AProfileChangesTheChoice) {
  ASSERT_NE(variant(), "fallback");
  compiler.use(favouring_fallback(device.capabilities()));
  EXPECT_EQ(variant(), "fallback");
}

TEST_F(Compiling, ATunedWinnerRunsUnlessItIsAvoidedOrStale) {
  const std::string usual = variant();
  compiler.use(Tuning(tuning_file(device.info(), square, "fallback"), device.info()));
  EXPECT_EQ(variant(), "fallback");
  EXPECT_EQ(variant({.variant = usual}), usual);
  const Compiled avoiding = compiler.compile(square, {.avoided = {"fallback"}});
  EXPECT_EQ(avoiding.plan().variant, usual);
  EXPECT_THAT(avoiding.note(), HasSubstr("fallback was passed over: it is avoided"));

  compiler.use(Tuning(tuning_file(device.info(), square, "gone"), device.info()));
  EXPECT_EQ(variant(), usual);
  EXPECT_THAT(compiler.compile(square).note(), HasSubstr("gone was passed over"));
}

TEST_F(Compiling, APlanThatWasChangedByHandIsCheckedWhenItIsRecorded) {
  const auto matrix = [&] { return device.allocate(square.m * square.n * sizeof(float)); };
  const std::array<BufferSlice, 4> operands{matrix(), matrix(), matrix(), {}};
  const auto expect_refusal = [&](const auto& spoil, const char* cause) {
    Plan plan = compiler.compile(square, {.variant = "fallback"}).plan();
    spoil(plan);
    EXPECT_THAT([&] { device.commands().record(plan, operands); },
                ThrowsMessage<InvalidArgument>(HasSubstr(cause)));
  };
  expect_refusal([](Plan& plan) { plan.table = {1}; }, "table needs more");
  expect_refusal([](Plan& plan) { plan.dispatches[0].words.resize(32); }, "room for 32");
  for (const std::uint32_t operand : {9U, Address::scratch}) {
    expect_refusal([&](Plan& plan) { plan.dispatches[0].addresses[0].operand = operand; },
                   "no such operand");
  }
}

TEST_F(Compiling, ARangeWritesJustTheRowsOfEachSize) {
  const Compiled range =
      compiler.compile(GemmProblem{.m = 20, .n = 8, .k = 8}, {.varying = "m", .least = 17});
  const Buffer ones = device.upload(std::vector(20 * 8, 1.0F));
  for (const std::ptrdiff_t m : {17, 20}) {
    const Buffer c = device.upload(std::vector(20 * 8, -1.0F));
    CommandList commands = device.commands();
    commands.record(range.at(m).plan(), std::vector<BufferSlice>{ones, ones, c, {}});
    commands.submit();
    commands.wait();
    std::vector expected(20 * 8, -1.0F);
    std::fill_n(expected.begin(), m * 8, 8.0F);
    EXPECT_EQ(c.read<float>(), expected);
  }
  EXPECT_THAT([&] { return range.at(16); },
              ThrowsMessage<InvalidArgument>(HasSubstr("m is 16, but was compiled for 17 to 20")));
  EXPECT_THAT([&] { return compiler.compile(square).at(64); },
              ThrowsMessage<InvalidArgument>(HasSubstr("varying")));
}

}  // namespace
}  // namespace onegpu::test
