// A program as it could be written against release 0.1.0: it uses every public header and every
// name in them. It must go on compiling and passing, so it is never edited to suit a change.
#include <gtest/gtest.h>

#include <array>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <onegpu/capabilities.hpp>
#include <onegpu/conv.hpp>
#include <onegpu/device.hpp>
#include <onegpu/error.hpp>
#include <onegpu/filter.hpp>
#include <onegpu/gemm.hpp>
#include <onegpu/plan.hpp>
#include <onegpu/shader.hpp>
#include <onegpu/tuning.hpp>
#include <onegpu/types.hpp>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "scale_spirv.h"

namespace {

using namespace onegpu;
using Floats = std::vector<float>;

const Device& device() {
  static const Device only;
  return only;
}

void run(CommandList& commands) {
  commands.submit();
  commands.wait();
}

TEST(Release010, TypesKeepTheirNamesAndValues) {
  static_assert(name(DType::f32) == "f32" && name(DType::f16) == "f16");
  static_assert(dtype_names.size() == 3 && dtype_names[static_cast<int>(DType::bf16)] == "bf16");
  static_assert(size_of(DType::f32) == 4 && size_of(DType::f16) == 2 && size_of(DType::bf16) == 2);
  static_assert(name(Mode::fast) == mode_names[0] && name(Mode::deterministic) == "deterministic");
  using enum ActivationKind;
  std::string names;
  for (const ActivationKind kind : {none, relu, leaky_relu, clip, sigmoid, tanh, silu, hard_sigmoid,
                                    hard_swish, gelu_erf, gelu_tanh}) {
    names += std::string(name(kind)) + " ";
  }
  EXPECT_EQ(names,
            "none relu leaky-relu clip sigmoid tanh silu hard-sigmoid hard-swish gelu-erf "
            "gelu-tanh ");
  EXPECT_EQ(activation_names[1], "relu");
  EXPECT_EQ(Activation::with_defaults(hard_sigmoid),
            (Activation{.kind = hard_sigmoid, .first = 0.2F, .second = 0.5F}));
  EXPECT_NEAR(activate({sigmoid}, 0), 0.5, activation_accuracy);
  EXPECT_EQ(narrow(DType::f16, 1), 0x3c00);
  EXPECT_EQ(widen(DType::bf16, 0x4000), 2);
}

TEST(Release010, ErrorsKeepTheirKinds) {
  static_assert(std::is_base_of_v<std::runtime_error, Error>);
  static_assert(std::is_base_of_v<Error, InvalidArgument> && std::is_base_of_v<Error, NoDevice>);
  static_assert(std::is_base_of_v<Error, OutOfMemory> && std::is_base_of_v<Error, DeviceLost>);
  EXPECT_EQ(InvalidArgument("m", "why").field(), "m");
  EXPECT_THROW(resolve(GemmProblem{}), InvalidArgument);
  EXPECT_THROW(Device({.index = 1000}), NoDevice);
  EXPECT_THROW(static_cast<void>(device().allocate(device().capabilities().max_buffer_bytes + 1)),
               Unsupported);
}

TEST(Release010, StructsKeepTheOrderOfTheirFields) {
  const GemmProblem gemm{2,  3,  4,   DType::f16, true, false, 5,
                         6,  7,  8,   9,          10,   11,    12,
                         13, 14, 150, 160,        170,  true,  {ActivationKind::relu}};
  EXPECT_EQ(gemm, (GemmProblem{.m = 2,
                               .n = 3,
                               .k = 4,
                               .dtype = DType::f16,
                               .trans_a = true,
                               .trans_b = false,
                               .alpha = 5,
                               .beta = 6,
                               .batch = 7,
                               .lda = 8,
                               .ldb = 9,
                               .ldc = 10,
                               .offset_a = 11,
                               .offset_b = 12,
                               .offset_c = 13,
                               .offset_bias = 14,
                               .stride_a = 150,
                               .stride_b = 160,
                               .stride_c = 170,
                               .bias = true,
                               .activation = {ActivationKind::relu}}));
  const ConvProblem conv{
      1,  2,           3,    4,     5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, AutoPad::valid,
      16, DType::bf16, true, false, {}, 17, 18, 19, 20, 21};
  EXPECT_EQ(conv, (ConvProblem{.batch = 1,
                               .in_channels = 2,
                               .height = 3,
                               .width = 4,
                               .out_channels = 5,
                               .kernel_h = 6,
                               .kernel_w = 7,
                               .stride_h = 8,
                               .stride_w = 9,
                               .dilation_h = 10,
                               .dilation_w = 11,
                               .pad_top = 12,
                               .pad_left = 13,
                               .pad_bottom = 14,
                               .pad_right = 15,
                               .auto_pad = AutoPad::valid,
                               .groups = 16,
                               .dtype = DType::bf16,
                               .bias = true,
                               .residual = false,
                               .activation = {},
                               .offset_x = 17,
                               .offset_w = 18,
                               .offset_y = 19,
                               .offset_bias = 20,
                               .offset_residual = 21}));
  const FilterProblem filter{1, 2, Pixel::r32f, FilterKind::custom, 3,  4,
                             5, 7, {8},         Border::wrap,       12, true};
  EXPECT_EQ(filter, (FilterProblem{.width = 1,
                                   .height = 2,
                                   .pixel = Pixel::r32f,
                                   .kind = FilterKind::custom,
                                   .radius = 3,
                                   .sigma = 4,
                                   .kernel_h = 5,
                                   .kernel_w = 7,
                                   .weights = {8},
                                   .border = Border::wrap,
                                   .pitch = 12,
                                   .keep_alpha = true}));
  const KernelOptions options{Mode::deterministic, "fallback", false, 9};
  EXPECT_TRUE(options.mode == Mode::deterministic && options.variant == "fallback" &&
              !options.matrix_units && options.max_scratch == 9);
}

TEST(Release010, PlansAreMadeForAnyCapabilities) {
  const Capabilities gpu{.max_workgroup_invocations = 1024,
                         .max_workgroup_count = 65535,
                         .max_shared_bytes = 49152,
                         .max_buffer_bytes = 1U << 31,
                         .subgroup_size = 32,
                         .compute_units = 60,
                         .max_loop_steps = 8192,
                         .subgroup_arithmetic = true,
                         .storage_16bit = true,
                         .exact_f16 = true,
                         .round_to_nearest = true,
                         .preserve_inf_nan = true,
                         .preserve_subnormals = false,
                         .matrix_shapes = {{.input = DType::f16, .m = 16, .n = 16, .k = 16}}};
  const Plan made = plan(GemmProblem{2, 3, 4}, gpu, {.variant = "fallback"});
  EXPECT_EQ(made.variant, "fallback");
  EXPECT_EQ(made.scratch, 0);
  EXPECT_TRUE(made.table.empty());
  ASSERT_EQ(made.operands.size(), 4);
  const Operand& c = made.operands[2];
  EXPECT_TRUE(c.name == "c" && c.begin == 0 && c.end == 24 && c.written);
  const Dispatch& last = made.dispatches.back();
  EXPECT_TRUE(last.workgroups > 0 && last.flops > 0 && !last.independent && !last.words.empty());
  const Address& address = last.addresses.at(0);
  EXPECT_TRUE(address.operand != Address::scratch && address.offset == 0);
  EXPECT_EQ(last.kernel,
            (Kernel{last.kernel.shader, last.kernel.constants, last.kernel.subgroup_size}));

  for (const auto& variants : {gemm_variants(gpu), conv_variants(gpu), filter_variants(gpu)}) {
    const VariantInfo& any_shape = variants.back();
    EXPECT_FALSE(any_shape.name.empty() || any_shape.family.empty() ||
                 any_shape.description.empty() || any_shape.dtypes.empty());
    EXPECT_TRUE(any_shape.deterministic && !any_shape.matrix_units);
    EXPECT_EQ(any_shape.unavailable_reason, "");
  }
}

TEST(Release010, DevicesAreListedAndOpened) {
  const DeviceInfo listed = list_devices().at(device().info().index);
  EXPECT_EQ(listed.name, device().info().name);
  EXPECT_EQ(listed.unusable_reason, "");
  EXPECT_TRUE(listed.type == DeviceType::cpu || listed.type == DeviceType::discrete ||
              listed.type == DeviceType::integrated || listed.type == DeviceType::virtual_gpu ||
              listed.type == DeviceType::other);
  EXPECT_FALSE(listed.driver.empty() || listed.api_version.empty());
  EXPECT_GT(listed.vendor_id + listed.device_id, 0);
  EXPECT_TRUE(listed.memory_bytes > 0 && listed.timestamp_bits > 0 &&
              listed.timestamp_period_ns > 0);
  EXPECT_TRUE(build_limitation().empty() || listed.capabilities.matrix_shapes.empty());

  const DeviceOptions options{
      .index = listed.index,
      .on_validation_message = nullptr,
      .restrict_capabilities = [](Capabilities& lowered) { lowered.max_shared_bytes = 16384; }};
  EXPECT_EQ(Device(options).capabilities().max_shared_bytes, 16384);
}

TEST(Release010, GemmRunsByItsCallAndByItsPlan) {
  const GemmProblem problem{.m = 2, .n = 2, .k = 2, .bias = true};
  EXPECT_EQ(resolve(problem).lda, 2);
  const Buffer a = device().upload(Floats{0, 0, 0, 0, 1, 2, 3, 4});
  const Buffer b = device().upload(Floats{5, 6, 7, 8});
  const Buffer bias = device().upload(Floats{100, 200});
  const Buffer c = device().allocate(16);
  const Buffer again = device().allocate(16);
  const Plan made = plan(problem, device().capabilities());
  const Scratch scratch{
      .buffer = device().allocate(4096 + made.scratch * 4), .offset = 24, .size = std::nullopt};
  EXPECT_EQ(scratch.elements(), 1000 + made.scratch);
  const BufferSlice slice(a, 16);
  EXPECT_TRUE(slice.buffer.size() == 32 && slice.byte_offset == 16);

  CommandList first = device().commands();
  CommandList commands = std::move(first);
  const std::uint32_t start = commands.timestamp();
  commands.gemm(problem, GemmBuffers{.a = slice, .b = b, .c = c, .bias = bias}, {}, scratch);
  commands.record(made, std::array<BufferSlice, 4>{slice, b, again, bias}, scratch);
  const std::uint32_t end = commands.timestamp();
  commands.submit();
  EXPECT_TRUE(commands.wait_for(std::chrono::minutes(5)));
  EXPECT_GT(commands.elapsed_us(start, end), 0);
  EXPECT_EQ(c.read<float>(), (Floats{119, 222, 143, 250}));
  EXPECT_EQ(again.read<float>(), c.read<float>());
  for (const KernelStatistic& statistic : device().statistics(made.dispatches[0].kernel)) {
    EXPECT_TRUE(!statistic.name.empty() && statistic.value >= 0);
  }
}

TEST(Release010, ConvRuns) {
  ConvProblem problem{1, 1, 2, 2, 1, 2, 2};
  problem.bias = problem.residual = true;
  const ImageSize size = output_size(problem);
  EXPECT_TRUE(size.height == 1 && size.width == 1);
  EXPECT_EQ(plan(problem, device().capabilities()).operands.size(), 5);
  const Buffer values = device().upload(Floats{1, 2, 3, 4});
  const ConvBuffers buffers{
      .x = values, .w = values, .y = device().allocate(4), .bias = values, .residual = values};
  CommandList commands = device().commands();
  commands.conv(problem, buffers, {Mode::deterministic}, std::nullopt);
  run(commands);
  EXPECT_EQ(buffers.y.buffer.read<float>(), Floats{32});

  problem.auto_pad = AutoPad::same_upper;
  EXPECT_EQ(resolve(problem).pad_bottom, 1);
  problem.auto_pad = AutoPad::same_lower;
  EXPECT_TRUE(resolve(problem).pad_top == 1 && resolve(problem).auto_pad == AutoPad::none);
}

TEST(Release010, FiltersRun) {
  static_assert(pixel_names[static_cast<int>(Pixel::rgba8)] == "rgba8" && pixel_bytes == 4);
  static_assert(filter_kind_names[static_cast<int>(FilterKind::gaussian)] == "gaussian");
  static_assert(border_names[static_cast<int>(Border::reflect)] == "reflect");
  static_assert(Border::clamp != Border::zero && max_filter_radius >= 1024);
  const FilterProblem box{.width = 2, .height = 1, .kind = FilterKind::box};
  EXPECT_EQ(resolve(box).kernel_w, 3);
  const FilterFactors factors = filter_factors(box).value();
  EXPECT_NEAR(factors.across.at(0) * factors.down.at(0), 1.0 / 9, separable_tolerance);
  EXPECT_EQ(plan(box, device().capabilities()).operands.size(), 2);
  const FilterBuffers buffers{.image = device().upload(std::array<std::uint32_t, 2>{0, 90}),
                              .result = device().allocate(8)};
  CommandList commands = device().commands();
  commands.filter(box, buffers);
  run(commands);
  EXPECT_EQ(buffers.result.buffer.read<std::uint32_t>(), (std::vector<std::uint32_t>{30, 60}));
}

TEST(Release010, BuffersAreFilledCopiedAndGivenToAShader) {
  const Buffer from = device().allocate(8);
  const Buffer to = device().allocate(8);
  const Shader scale(device(), scale_spirv, std::array<BufferSlice, 1>{to});
  CommandList commands = device().commands();
  commands.fill(from, 7);
  commands.copy(from, to);
  scale.dispatch(commands, {2, 1, 1}, std::array{6U});
  run(commands);
  std::array<std::uint32_t, 1> word{5};
  to.write(std::as_bytes(std::span(word)), 0);
  to.read(std::as_writable_bytes(std::span(word)), 4);
  EXPECT_EQ(word[0], 42);
  EXPECT_EQ(to.read<std::uint32_t>().at(0), 5);
  EXPECT_EQ(Buffer().size(), 0);
}

TEST(Release010, TuningFilesChoose) {
  const GemmProblem problem{64, 64, 64};
  EXPECT_NE(tuning_key(ConvProblem{1, 1, 2, 2, 1, 2, 2}), tuning_key(FilterProblem{2, 2}, {}));
  DeviceInfo info = device().info();
  info.name = info.driver = "x";
  info.vendor_id = info.device_id = 1;
  const std::filesystem::path path = testing::TempDir() + "onegpu-release-0.1.0-tuning.json";
  std::ofstream(path) << R"({"schema_version": 1, "devices": [{"name": "x", "driver": "x",
      "vendor_id": 1, "device_id": 1, "problems": [{"winner": "fallback", "key": ")"
                      << tuning_key(problem) << R"("}]}]})";
  const Tuning tuning(path, info);
  std::filesystem::remove(path);
  EXPECT_EQ(tuning.winners(), 1);
  const TunedOptions tuned = tuning.choose(problem);
  EXPECT_EQ(tuned.options.variant, "fallback");
  EXPECT_EQ(tuned.note, "");
}

}  // namespace
