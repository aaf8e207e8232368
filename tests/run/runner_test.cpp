// What the runner records, and that no fault of one case reaches the next.
#include <cstdlib>

#include "accelerator/vulkan.hpp"
#include "measure/measure.hpp"
#include "run/device_tensor.hpp"
#include "support/device_test.hpp"
#include "support/variable.hpp"
#include "verify/fill.hpp"

namespace onegpu::app::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string small = "gemm m=9 n=10 k=11";

using Running = DeviceTest;

TEST_F(Running, TheValidationLayerIsLoadedAndHeard) {
  if (!validating()) GTEST_SKIP() << "ONEGPU_TEST_VALIDATION is 0";
  std::string heard;
  Runner listening(
      {{.on_validation_message = [&](const std::string& message) { heard += message; }}});
  // The library leaves it to the driver that a module keeps the rules, and this one has too much
  // shared memory for any device. The layer does not stop the call, so it must be harmless.
  Case the_case = parse_case(small);
  the_case.producer = GuestShader{folder.write("greedy.comp", R"(#version 460
      layout(local_size_x = 1) in;
      layout(binding = 2) buffer C { float c[]; };
      shared float unused[100000];
      void main() { if (gl_WorkGroupID.z > 0) { unused[gl_WorkGroupID.x] = 1; c[0] = unused[1]; } })")};
  listening.run(the_case);
  EXPECT_THAT(heard, HasSubstr("VUID-"));
}

TEST_F(Running, AResultSaysHowItWasCheckedAndTimed) {
  const Result result = expect_pass(parse_case(small + " iterations=7 repeat=5 note=imported"));
  EXPECT_EQ(result.flops, 2 * 9 * 10 * 11);
  EXPECT_EQ(result.bytes, 4 * (9 * 11 + 11 * 10 + 9 * 10));
  EXPECT_EQ(result.message, "imported\n5 runs gave 1 distinct output");
  const Verification& verification = result.verification.value();
  EXPECT_EQ(verification.method, "full");
  EXPECT_EQ(verification.checked, 90);
  EXPECT_THAT(verification.passes, ElementsAre("integers", "probe", "range", "values"));
  EXPECT_GT(verification.max_scaled_error.value(), 0);
  EXPECT_EQ(result.timing->samples_us.size(), 7);
  EXPECT_EQ(result.timing->method, "gpu-timestamps");
  EXPECT_EQ(result.timing->cache, "hot");
}

TEST_F(Running, WithoutACheckItIsUnverifiedButTimed) {
  const Result result = runner().run(parse_case(small + " verify=off cache=cold"));
  EXPECT_EQ(result.status, Status::unverified);
  EXPECT_EQ(result.verification->digest, expect_pass(parse_case(small)).verification->digest);
  EXPECT_EQ(result.timing->cache, "cold");
  EXPECT_EQ(result.timing->cold_method, "rotation");
}

TEST_F(Running, TheClocksBurstIsOneSubmissionThatCanBeRepeated) {
  int submissions = 0;
  const VulkanAccelerator device(runner().device());
  const auto memory = device.allocate(1 << 20);
  const auto fill = [&](Commands& commands) { commands.fill(*memory, 1); };
  const auto execute = [&](Commands& commands) {
    ++submissions;
    Executor(nullptr).execute(commands, std::chrono::minutes(1));
  };
  const auto burst = fixed_burst(device, {fill, execute});
  submissions = 0;
  EXPECT_GT(burst(), 0);
  EXPECT_GT(burst(), 0);
  EXPECT_EQ(submissions, 2);
}

TEST_F(Running, ScratchIsReported) {
  const Case the_case = parse_case("conv in_channels=2 out_channels=3 height=6 width=6 kernel=3");
  std::uint64_t most = 0;
  for (const Case& forced : with_each_variant(the_case)) {
    if (forced.variant.starts_with("im2col"))
      most = std::max(most, expect_pass(forced).scratch_bytes);
  }
  EXPECT_GE(most, 4 * 2 * 3 * 3 * 4 * 4);
}

TEST_F(Running, AHugeProblemIsRefusedWithTheBytes) {
  const Result result = runner().run(parse_case("gemm m=1000000 n=1000000 k=1000000"));
  EXPECT_EQ(result.status, Status::unsupported);
  EXPECT_THAT(result.message, testing::ContainsRegex("needs 4000000[0-9]{6} bytes.*available"));
}

TEST_F(Running, ATensorComesBackFromAnyLayout) {
  // Rows that cross the pieces of a transfer, pieces with no data, and planes side by side.
  for (const Layout& layout :
       {Layout{{2, 3, 900'001}, 5, 900'004, 7'000'001}, Layout{{3, 4, 5}, 1, 17, 5}}) {
    const Tensor tensor{"t", DType::f16, {layout.planes, layout.rows, layout.columns}, layout};
    Array data = generate(tensor, Fill::uniform, 1);
    const VulkanAccelerator device(runner().device());
    DeviceTensor held(device, tensor);
    const auto commands = device.commands();
    held.poison_all(*commands);
    Executor(nullptr).execute(*commands, std::chrono::minutes(1));
    held.write(data);
    EXPECT_TRUE(same_bits(held.read(), data));
    EXPECT_EQ(held.take_damage(), std::nullopt);
    std::uint16_t last = 0;
    held.slice().memory->read(std::as_writable_bytes(std::span(&last, 1)),
                              held.slice().byte_offset + 2 * (layout.end() - 1));
    EXPECT_EQ(last, data.bits(data.size() - 1));
    data.set_bits(data.size() - 1, last ^ 1U);
    EXPECT_FALSE(held.holds(data));
  }
}

TEST_F(Running, FilesAreCheckedBeforeAnythingRuns) {
  const auto expect_refusal = [](const std::string& options, const std::string& cause) {
    EXPECT_THAT([&] { check_files(parse_case(small + " " + options)); },
                testing::ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  const std::string row = folder.write("row.npy", array_of({10}, {1}));
  expect_refusal("input=a=" + folder.path("absent.npy"), "No such file");
  expect_refusal("input=a=" + row, "its shape is (10), but 'a' of this problem is (9, 11)");
  expect_refusal("input=bias=" + row, "--bias");
  expect_refusal("candidate=" + row, "(9, 10)");
  expect_refusal("shrink candidate=" + row, "--shrink");
  expect_refusal("save=" + folder.path("absent/c.npy"), "cannot write");
  expect_refusal("save_inputs=" + row, "cannot make the folder");
}

/// A driver under the layer of tests/support/fault_layer.cpp.
class FaultyDriver : public testing::Test {
 protected:
  /// Injects the fault at every `step`th call of a case, until it comes too late to matter.
  void expect_recovery(const std::string& kind, int step, const std::string& cause) {
    const Case the_case = parse_case(small + " timeout=30");
    int call = 1;
    for (;; call += step) {
      const Variable fault("ONEGPU_FAULT", kind + ":" + std::to_string(call));
      const Result result = runner.run(the_case);
      if (result.status == Status::passed) break;
      ASSERT_EQ(name(result.status), "error") << result.message;
      EXPECT_THAT(result.message, HasSubstr(cause));
      EXPECT_FALSE(result.timing);
    }
    EXPECT_GT(call, 3 * step);
    expect_pass(runner, the_case);
  }

  Variable path{"VK_LAYER_PATH", ONEGPU_FAULT_LAYER_DIR};
  Variable layer{"VK_INSTANCE_LAYERS", "VK_LAYER_ONEGPU_faults"};
  std::function<bool()> interrupted = [] { return false; };
  Runner runner{{.interrupted = [this] { return interrupted(); }}};
};

TEST_F(FaultyDriver, ALostDeviceIsOpenedAgain) {
  expect_recovery("lost", 3, "the device was lost");
}

TEST_F(FaultyDriver, WorkThatSilentlyDidNotRunIsNoPass) {
  expect_recovery("silent", 4, "without running it");
}

TEST_F(FaultyDriver, AFailedAllocationCostsOneCase) {
  expect_recovery("memory", 1, "out of device memory");
}

TEST_F(FaultyDriver, AHangEndsAtTheTimeout) {
  {
    const Variable fault("ONEGPU_FAULT", "hang:1");
    const Result result = runner.run(parse_case(small + " timeout=0.05"));
    EXPECT_EQ(result.status, Status::error);
    EXPECT_THAT(result.message, HasSubstr("timeout"));
  }
  expect_pass(runner, parse_case(small));
}

TEST_F(FaultyDriver, AHangCanBeInterrupted) {
  {
    const Variable fault("ONEGPU_FAULT", "hang:1");
    interrupted = [asked = 0]() mutable { return ++asked > 2; };
    EXPECT_THROW(runner.run(parse_case(small)), Interrupted);
  }
  interrupted = [] { return false; };
  expect_pass(runner, parse_case(small));
}

}  // namespace
}  // namespace onegpu::app::test
