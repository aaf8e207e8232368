// The C interface, through the shared library.
#include <gmock/gmock.h>
#include <onegpu/onegpu.h>

#include <array>
#include <bit>
#include <cstddef>
#include <string>
#include <vector>

#include "compile/devices.hpp"
#include "engine/engine.hpp"
#include "onegpu/profile_file.hpp"

namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr onegpu_gemm square{.struct_size = sizeof square, .m = 2, .n = 2, .k = 2, .alpha = 1};

void expect_ok(onegpu_status status) { EXPECT_EQ(status, ONEGPU_OK) << onegpu_message(); }

void expect_failure(onegpu_status status, onegpu_status expected, const std::string& cause) {
  EXPECT_EQ(status, expected);
  EXPECT_THAT(onegpu_message(), HasSubstr(cause));
}

class OwnDevice : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(onegpu_open(ONEGPU_BEST_DEVICE, &device), ONEGPU_OK) << onegpu_message();
    expect_ok(onegpu_new_commands(device, &commands));
  }

  /// The device goes first, to show that the order is free.
  void TearDown() override {
    onegpu_release_device(device);
    for (onegpu_buffer* buffer : buffers) onegpu_release_buffer(buffer);
    onegpu_release_call(call);
    onegpu_release_commands(commands);
  }

  onegpu_operand upload(const char* name, const std::vector<float>& values) {
    const std::size_t bytes = values.size() * sizeof(float);
    expect_ok(onegpu_allocate(device, bytes, &buffers.emplace_back()));
    expect_ok(onegpu_write(buffers.back(), 0, values.data(), bytes));
    return {name, buffers.back()};
  }

  /// The first two values of the last operand.
  std::array<float, 2> run(const std::vector<onegpu_operand>& operands) {
    expect_ok(onegpu_record(commands, call, operands.data(), operands.size()));
    return submit_and_read(operands.back());
  }

  std::array<float, 2> submit_and_read(const onegpu_operand& output) {
    expect_ok(onegpu_submit(commands));
    expect_ok(onegpu_wait(commands));
    std::array<float, 2> values{};
    expect_ok(onegpu_read(output.buffer, 0, values.data(), sizeof values));
    return values;
  }

  /// Of 64 x 64 x 64.
  std::string variant_of_product(const onegpu_options* options = nullptr) {
    onegpu_release_call(call);
    const char* variant = "";
    onegpu_gemm problem = ONEGPU_GEMM_INIT;
    problem.m = problem.n = problem.k = 64;
    expect_ok(onegpu_compile_gemm(device, &problem, options, &call));
    expect_ok(onegpu_variant(call, &variant));
    return variant;
  }

  onegpu_device* device = nullptr;
  onegpu_commands* commands = nullptr;
  onegpu_call* call = nullptr;
  std::vector<onegpu_buffer*> buffers;
};

TEST_F(OwnDevice, RunsAConvolutionWithItsEpilogue) {
  const std::array limits{0.0F, 20.0F};
  const onegpu_conv conv{.struct_size = sizeof conv,
                         .in_channels = 1,
                         .height = 1,
                         .width = 3,
                         .out_channels = 1,
                         .kernel_h = 1,
                         .kernel_w = 2,
                         .bias = 1,
                         .activation = "clip",
                         .activation_constants = limits.data()};
  const onegpu_options options{
      .struct_size = sizeof options, .mode = "deterministic", .variant = "fallback"};
  expect_ok(onegpu_compile_conv(device, &conv, &options, &call));
  const char* variant = nullptr;
  uint64_t bytes = 0;
  expect_ok(onegpu_variant(call, &variant));
  expect_ok(onegpu_operand_bytes(call, "y", &bytes));
  EXPECT_STREQ(variant, "fallback");
  EXPECT_EQ(bytes, 8);
  EXPECT_THAT(
      run({upload("bias", {1}), upload("w", {2, 3}), upload("x", {1, 2, 9}), upload("y", {0, 0})}),
      ElementsAre(9, 20));
}

TEST_F(OwnDevice, RunsTheGradientOfAChannelsLastVolume) {
  const onegpu_conv conv{.struct_size = sizeof conv,
                         .in_channels = 2,
                         .height = 1,
                         .width = 1,
                         .out_channels = 1,
                         .kernel_h = 1,
                         .kernel_w = 1,
                         .layout = "nhwc",
                         .direction = "backward-weights",
                         .depth = 3,
                         .stride_d = 2};
  expect_ok(onegpu_compile_conv(device, &conv, nullptr, &call));
  EXPECT_THAT(run({upload("x", {1, 2, 3, 4, 5, 6}), upload("dy", {1, 10}), upload("dw", {0, 0})}),
              ElementsAre(51, 62));
}

TEST_F(OwnDevice, RunsAFilterWithItsWeights) {
  const std::array weights{1.0F, 10.0F, 100.0F};
  const onegpu_filter filter{.struct_size = sizeof filter,
                             .width = 2,
                             .height = 1,
                             .pixel = "r32f",
                             .kind = "custom",
                             .border = "zero",
                             .kernel_h = 1,
                             .kernel_w = 3,
                             .weights = weights.data()};
  expect_ok(onegpu_compile_filter(device, &filter, nullptr, &call));
  EXPECT_THAT(run({upload("image", {1, 2}), upload("result", {0, 0})}), ElementsAre(210, 21));
}

TEST_F(OwnDevice, TakesStructsOfOlderAndNewerReleases) {
  struct {
    onegpu_gemm known = square;
    uint64_t later = 1;
  } newer;
  newer.known.struct_size = sizeof newer;
  expect_failure(onegpu_compile_gemm(device, &newer.known, nullptr, &call), ONEGPU_UNSUPPORTED,
                 "newer release");
  newer.later = 0;
  expect_ok(onegpu_compile_gemm(device, &newer.known, nullptr, &call));
  onegpu_release_call(call);

  onegpu_gemm older = square;
  older.struct_size = offsetof(onegpu_gemm, activation);
  older.activation = "beyond its end";
  expect_ok(onegpu_compile_gemm(device, &older, nullptr, &call));
  EXPECT_THAT(
      run({upload("a", {1, 2, 3, 4}), upload("b", {5, 6, 7, 8}), upload("c", {0, 0, 0, 0})}),
      ElementsAre(19, 22));
}

TEST_F(OwnDevice, AnInitialisedProductMultipliesAndOneThatReadsNothingIsRefused) {
  onegpu_gemm problem = ONEGPU_GEMM_INIT;
  problem.m = problem.k = 1;
  problem.n = 2;
  expect_ok(onegpu_compile_gemm(device, &problem, nullptr, &call));
  EXPECT_THAT(run({upload("a", {2}), upload("b", {3, 4}), upload("c", {0, 0})}), ElementsAre(6, 8));
  onegpu_release_call(call);

  problem.alpha = 0;
  expect_failure(onegpu_compile_gemm(device, &problem, nullptr, &call), ONEGPU_INVALID_ARGUMENT,
                 "alpha is 0");
  problem.beta = 2;
  expect_ok(onegpu_compile_gemm(device, &problem, nullptr, &call));
}

TEST_F(OwnDevice, RoutesRowsToExperts) {
  const std::vector<onegpu_field> fields{
      {"m", 1}, {"n", 1}, {"k", 2}, {"experts", 3}, {"experts_used", 2}};
  expect_ok(onegpu_compile(device, "gemm", fields.data(), fields.size(), nullptr, &call));
  EXPECT_THAT(run({upload("ids", {std::bit_cast<float>(2), std::bit_cast<float>(0)}),
                   upload("a", {1, 10}), upload("b", {1, 2, 3, 4, 5, 6}), upload("c", {0, 0})}),
              ElementsAre(65, 21));
}

TEST_F(OwnDevice, TakesAnyOperationByTheNamesOfItsFields) {
  const std::array weights{1.0F, 10.0F, 100.0F};
  std::vector<onegpu_field> fields{{"width", 2},
                                   {"height", 1},
                                   {"kernel_h", 1},
                                   {.name = "pixel", .word = "r32f"},
                                   {.name = "kind", .word = "custom"},
                                   {.name = "border", .word = "zero"},
                                   {.name = "weights", .values = weights.data(), .count = 3}};
  const auto compile = [&](const char* operation) {
    return onegpu_compile(device, operation, fields.data(), fields.size(), nullptr, &call);
  };
  expect_failure(compile("blur"), ONEGPU_INVALID_ARGUMENT, "must be one of gemm conv filter");
  expect_failure(compile("gemm"), ONEGPU_INVALID_ARGUMENT, "gemm has no field width");
  for (const auto& [field, cause] :
       {std::pair{onegpu_field{"radius", 1.5}, "radius must be a whole number"},
        {{.name = "radius", .word = "1"}, "radius takes a number"},
        {{"border", 1}, "border is NULL, but must be one of clamp"}}) {
    fields.push_back(field);
    expect_failure(compile("filter"), ONEGPU_INVALID_ARGUMENT, cause);
    fields.pop_back();
  }
  expect_ok(compile("filter"));
  EXPECT_THAT(run({upload("image", {1, 2}), upload("result", {0, 0})}), ElementsAre(210, 21));
}

TEST_F(OwnDevice, LoadsAProfileAndATuningFileAndAvoidsVariants) {
  using namespace onegpu::test;
  const onegpu::DeviceInfo info = onegpu::Device().info();
  const std::string usual = variant_of_product();
  ASSERT_NE(usual, "fallback");
  const std::string profile = temporary_file(profile_text(favouring_fallback(info.capabilities)));
  expect_failure(onegpu_load_tuning(device, profile.c_str(), nullptr), ONEGPU_INVALID_ARGUMENT,
                 "is not a tuning file");
  expect_ok(onegpu_load_profile(device, profile.c_str()));
  EXPECT_EQ(variant_of_product(), "fallback");

  size_t winners = 0;
  const std::string tuning = tuning_file(info, onegpu::GemmProblem{64, 64, 64}, usual);
  expect_ok(onegpu_load_tuning(device, tuning.c_str(), &winners));
  EXPECT_EQ(winners, 1);
  EXPECT_EQ(variant_of_product(), usual);

  const char* const avoided = usual.c_str();
  onegpu_options options = ONEGPU_OPTIONS_INIT;
  options.avoided = &avoided;
  options.avoided_count = 1;
  EXPECT_EQ(variant_of_product(&options), "fallback");
  const char* note = nullptr;
  expect_ok(onegpu_note(call, &note));
  EXPECT_THAT(note, HasSubstr("it is avoided"));
}

TEST_F(OwnDevice, RecordsOneSizeOfARange) {
  onegpu_options options = ONEGPU_OPTIONS_INIT;
  options.varying = "m";
  expect_ok(onegpu_compile_gemm(device, &square, &options, &call));
  // A and C have room for one row only.
  const std::array operands{upload("a", {1, 2}), upload("b", {5, 6, 7, 8}), upload("c", {0, 0})};
  expect_failure(onegpu_record_at(commands, call, 3, operands.data(), 3), ONEGPU_INVALID_ARGUMENT,
                 "m is 3, but was compiled for 1 to 2");
  expect_failure(onegpu_record(commands, call, operands.data(), 3), ONEGPU_INVALID_ARGUMENT,
                 "a reaches byte 16");
  expect_ok(onegpu_record_at(commands, call, 1, operands.data(), 3));
  EXPECT_THAT(submit_and_read(operands.back()), ElementsAre(19, 22));
}

TEST_F(OwnDevice, AttendsToAGrowingCache) {
  const std::array<onegpu_field, 5> fields{
      {{"heads", 1}, {"queries", 1}, {"keys", 4}, {"capacity", 4}, {"head_dim", 1}}};
  onegpu_options options = ONEGPU_OPTIONS_INIT;
  options.varying = "keys";
  expect_ok(onegpu_compile(device, "attention", fields.data(), fields.size(), &options, &call));
  // Equal scores give the mean of the values so far.
  const std::array operands{upload("q", {1}), upload("k", {5, 5, 5, 5}),
                            upload("v", {2, 4, 50, 60}), upload("o", {0, 7})};
  expect_ok(onegpu_record_at(commands, call, 2, operands.data(), operands.size()));
  EXPECT_THAT(submit_and_read(operands.back()), ElementsAre(testing::FloatEq(3), 7));
}

TEST_F(OwnDevice, EachMistakeIsAStatusWithAMessage) {
  constexpr onegpu_status invalid = ONEGPU_INVALID_ARGUMENT;
  onegpu_device* none = device;
  expect_failure(onegpu_open(1000, &none), ONEGPU_NO_DEVICE, "no device 1000");
  EXPECT_EQ(none, nullptr);
  onegpu_gemm wrong = square;
  wrong.dtype_a = "half";
  expect_failure(onegpu_compile_gemm(device, &wrong, nullptr, &call), invalid, "dtype_a is half");
  wrong.struct_size = 0;
  expect_failure(onegpu_compile_gemm(device, &wrong, nullptr, &call), invalid, "struct_size");
  expect_failure(onegpu_compile_gemm(nullptr, &square, nullptr, &call), invalid, "device is NULL");
  expect_failure(onegpu_wrap_buffer(device, 1, 4, &buffers.emplace_back()), invalid,
                 "onegpu_adopt");

  expect_ok(onegpu_compile_gemm(device, &square, nullptr, &call));
  std::array operands{upload("a", {1}), upload("b", {1, 1, 1, 1}), upload("c", {1, 1, 1, 1})};
  expect_failure(onegpu_record(commands, call, operands.data(), 3), invalid, "a reaches byte 16");
  expect_failure(onegpu_record(commands, call, operands.data(), 2), invalid, "c is needed");
  operands[0].name = "x";
  expect_failure(onegpu_record(commands, call, operands.data(), 3), invalid, "no operand x");
}

TEST(CallersDevice, IsAdoptedAndRecordedInto) {
  const engine::Instance instance;
  onegpu_vulkan vulkan{sizeof vulkan, reinterpret_cast<void (*)()>(vkGetInstanceProcAddr),
                       instance.handle, instance.physical_device};
  onegpu_requirements* requirements = nullptr;
  void* features = nullptr;
  const char* const* extensions = nullptr;
  uint32_t count = 0;
  ASSERT_EQ(onegpu_find_requirements(&vulkan, &requirements, &features, &extensions, &count),
            ONEGPU_OK);
  engine::Device host(instance, features, {extensions, count});
  vulkan.device = host.handle();
  vulkan.created_with = &host.created_with();
  onegpu_device* device = nullptr;
  ASSERT_EQ(onegpu_adopt(&vulkan, &device), ONEGPU_OK) << onegpu_message();
  onegpu_release_requirements(requirements);

  const engine::Buffer all = host.upload({1, 2, 3, 4, 5, 6, 7, 8, 0, 0, 0, 0});
  const onegpu_options no_scratch{.struct_size = sizeof no_scratch, .max_scratch_bytes = 1};
  VkCommandBuffer command_buffer = host.begin_commands();
  onegpu_buffer* buffer = nullptr;
  onegpu_commands* commands = nullptr;
  onegpu_call* call = nullptr;
  expect_ok(onegpu_wrap_buffer(device, std::bit_cast<uint64_t>(all.handle), all.size, &buffer));
  expect_ok(onegpu_wrap_commands(device, command_buffer, &commands));
  expect_ok(onegpu_compile_gemm(device, &square, &no_scratch, &call));
  const std::array<onegpu_operand, 3> operands{
      {{"a", buffer, 0}, {"b", buffer, 16}, {"c", buffer, 32}}};
  expect_ok(onegpu_record(commands, call, operands.data(), operands.size()));
  expect_failure(onegpu_submit(commands), ONEGPU_INVALID_ARGUMENT, "onegpu_open");
  host.run(command_buffer);
  EXPECT_THAT(std::vector(all.values.begin() + 8, all.values.end()), ElementsAre(19, 22, 43, 50));

  onegpu_release_call(call);
  onegpu_release_commands(commands);
  onegpu_release_buffer(buffer);
  onegpu_release_device(device);
}

}  // namespace
