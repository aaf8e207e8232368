// Passes with arguments behind an address, and with a grid that the device computes.
#include <gmock/gmock.h>

#include <cstdint>
#include <vector>

#include "compile/devices.hpp"
#include "core/scratch_layout.hpp"
#include "marks_spirv.h"
#include "planning/draft.hpp"
#include "vulkan/plan_recording.hpp"
#include "vulkan/recording.hpp"

namespace onegpu::planning {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Words = std::vector<std::uint32_t>;

#include "planning/begin_interfaces.inc"
struct MarksPass {
#include "marks.inc"
};
#include "planning/end_interfaces.inc"

constexpr std::uint32_t most = 2 * grid_piece + 10;
constexpr std::uint32_t count_index = 0;
constexpr std::uint32_t marks_index = 1;

/// The two passes differ in their further arguments, and those of the first fill several cache
/// lines.
Plan marks_plan(const KernelOptions& options = {}) {
  const Capabilities device;
  Draft draft(device, options);
  const Address more{Address::more_arguments};
  const Address grid = draft.allocate(grid_bytes(most));
  const MarksPass counting{
      .COUNTS = 1, .more = more, .grid = grid, .most = most, .count = Address{count_index}};
  Dispatch first = make_dispatch("marks", 1, draft.execution(1), counting);
  first.more.words.resize(100);
  draft.add({first});
  const MarksPass marking{
      .more = more, .marks = Address{marks_index}, .first_mark = 7, .step = 3.0F};
  Dispatch second = make_dispatch("marks", most, draft.execution(1), marking);
  second.grid = grid;
  draft.add({second});
  draft.plan().operands = {{"count", 0, 4}, {"marks", 0, std::uint64_t{most} * 4, true}};
  return draft.plan();
}

class Passes : public testing::Test {
 protected:
  [[nodiscard]] vk::Place place_of(const Buffer& buffer, std::uint64_t origin = 0) const {
    const vk::Allocation& memory = *vk::Access::allocation(buffer);
    return {memory.address(), memory.size(), origin, memory.buffer()};
  }

  /// With a scratch of just the plan's size, as far as can be from a cache line, between guards.
  void record(const Plan& plan) {
    scratch = device.upload(Words(plan.scratch + 2, guard));
    for (const Dispatch& dispatch : plan.dispatches) {
      const ShaderOptions options{.constants = {{0, 1}, {64, dispatch.kernel.constants.at(64)}}};
      pipelines.push_back(vk::build_pipeline(
          context->gpu(), {marks_spirv, options, context->pipelines().layout()}, "testing"));
    }
    vk::record_run(recording.encoder(), plan, pipelines,
                   std::array{place_of(count), place_of(marks)}, place_of(scratch, 4));
  }

  static constexpr std::uint32_t guard = 0xdeadbeef;
  const Device device = test::validated_device();
  const std::shared_ptr<vk::Context> context = vk::Access::context(device);
  const Buffer count = device.allocate(4);
  const Buffer marks = device.allocate(std::uint64_t{most} * 4);
  Buffer scratch;
  std::vector<vk::Pipeline> pipelines;
  vk::Recording recording{context};
};

TEST_F(Passes, OneRecordingRunsAsManyWorkgroupsAsTheDeviceCounts) {
  record(marks_plan());
  for (const std::uint32_t wanted : {5U, 0U, grid_piece + 1, most + 100}) {
    count.write(std::as_bytes(std::span(&wanted, 1)));
    Words expected(most, guard);
    marks.write(std::as_bytes(std::span(expected)));
    recording.submit();
    recording.wait();
    for (std::uint32_t i = 0; i < std::min(wanted, most); ++i) expected[i] = 7 + 3 * i;
    EXPECT_TRUE(marks.read<std::uint32_t>() == expected) << wanted;
  }
  const Words left = scratch.read<std::uint32_t>();
  EXPECT_EQ(left.front(), guard);
  EXPECT_EQ(left.back(), guard);
}

TEST_F(Passes, FurtherArgumentsAndGridsNeedTheirRoom) {
  const std::uint64_t needed = marks_plan().scratch;
  EXPECT_NO_THROW(marks_plan({.max_scratch = needed}));
  EXPECT_THROW(marks_plan({.max_scratch = needed - 1}), Unsupported);

  const auto expect_refusal = [&](const auto& spoil, const char* cause) {
    Plan plan = marks_plan();
    spoil(plan);
    EXPECT_THAT([&] { record(plan); }, ThrowsMessage<InvalidArgument>(HasSubstr(cause)));
  };
  expect_refusal([](Plan& plan) { plan.scratch /= 2; }, "arguments and grids need more");
  expect_refusal([](Plan& plan) { plan.dispatches[1].grid->offset = 128; }, "grids need more");
  expect_refusal([](Plan& plan) { plan.dispatches[1].grid = Address{}; }, "in the scratch");
  expect_refusal([](Plan& plan) { plan.dispatches[1].more = {}; }, "no such operand");
  // An operand that only the further arguments reach is checked like any other.
  expect_refusal([](Plan& plan) { plan.operands[marks_index].end += 4; }, "marks reaches");
}

}  // namespace
}  // namespace onegpu::planning
