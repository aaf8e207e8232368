// Buffers and command lists, as a program that calls the library uses them.
#include <chrono>
#include <numeric>
#include <utility>

#include "support/device_test.hpp"
#include "vulkan/context.hpp"

namespace onegpu::app::test {
namespace {

using namespace std::chrono_literals;
using testing::Each;
using testing::ElementsAre;

constexpr GemmProblem scalar{.m = 1, .n = 1, .k = 1};
constexpr GemmProblem accumulating{.m = 1, .n = 1, .k = 1, .beta = 1};

auto refuses(const std::string& field) {
  return testing::Throws<InvalidArgument>(testing::Property(&InvalidArgument::field, field));
}

void run(CommandList& commands) {
  commands.submit();
  commands.wait();
}

class Commands : public DeviceTest {
 protected:
  static const Device& device() { return runner().device(); }
  static Buffer floats(const std::vector<float>& values) { return device().upload(values); }

  CommandList commands = device().commands();
};

TEST_F(Commands, EachOfManyOperationsSeesTheOneBefore) {
  const Buffer one = floats({1});
  const Buffer count = floats({0});
  const Buffer copied = floats({0});
  const Buffer doubled = floats({0});
  for (int i = 0; i < 300; ++i) commands.gemm(accumulating, {one, one, count});
  commands.copy(count, copied);
  commands.conv({1, 1, 1, 1, 1, 1, 1}, {copied, floats({2}), doubled});
  commands.fill(count, 0);
  run(commands);
  EXPECT_THAT(doubled.read<float>(), ElementsAre(600));
  EXPECT_THAT(count.read<float>(), ElementsAre(0));
}

TEST_F(Commands, AListOutlivesThePipelinesThatTheDeviceLetsGo) {
  const Buffer count = floats({0});
  commands.gemm(accumulating, {floats({2}), floats({3}), count});
  const Kernel recorded = plan(accumulating, capabilities()).dispatches.front().kernel;
  vk::Context& context = *vk::Access::context(device());
  const std::weak_ptr first = context.pipelines().get(recorded);
  // A constant that the module lacks makes another pipeline of the same code.
  Kernel other = recorded;
  other.constants.push_back(0);
  const std::weak_ptr second = context.pipelines().get(other);
  for (std::size_t built = 0; built < vk::most_pipelines(context.gpu()); ++built) {
    ++other.constants.back();
    context.pipelines().get(other);
  }
  EXPECT_TRUE(second.expired());
  run(commands);
  EXPECT_THAT(count.read<float>(), ElementsAre(6));
  commands = device().commands();
  EXPECT_TRUE(first.expired());
}

TEST_F(Commands, AListRunsAgainOnNewDataButTakesNoMoreCommands) {
  const Buffer a = floats({2});
  const GemmBuffers buffers{a, floats({3}), floats({0})};
  commands.gemm(accumulating, buffers);
  EXPECT_THAT([&] { commands.wait(); }, refuses("commands"));
  commands.submit();
  EXPECT_THAT([&] { commands.submit(); }, refuses("commands"));
  commands.wait();
  EXPECT_THAT([&] { commands.gemm(accumulating, buffers); }, refuses("commands"));
  a.write(std::as_bytes(std::span<const float>(std::array{10.0F})));
  run(commands);
  EXPECT_THAT(buffers.c.buffer.read<float>(), ElementsAre(36));
}

TEST_F(Commands, SubmitReturnsWhileTheWorkRuns) {
  constexpr std::uint64_t side = 256;
  const Buffer ones = floats(std::vector<float>(side * side, 1));
  const Buffer c = floats(std::vector<float>(side * side, 0));
  // A host that is held up may look too late, so the work grows until it is caught running.
  std::uint64_t calls = 0;
  bool caught = false;
  for (std::uint64_t batch = 1; !caught && batch <= 256; batch *= 2) {
    CommandList list = device().commands();
    for (std::uint64_t i = 0; i < batch; ++i, ++calls) {
      list.gemm({.m = side, .n = side, .k = side, .beta = 1}, {ones, ones, c},
                {Mode::deterministic});
    }
    list.submit();
    caught = !list.wait_for(0ns);
    list.wait();
  }
  EXPECT_TRUE(caught);
  EXPECT_THAT(c.read<float>(), Each(calls * side));
}

TEST_F(Commands, ListsInFlightRunInOrderAndReadingWaitsForThem) {
  const Buffer middle = floats({0});
  const Buffer last = floats({0});
  CommandList second = device().commands();
  second.gemm(scalar, {middle, middle, last});
  commands.gemm(scalar, {floats({2}), floats({3}), middle});
  commands.submit();
  second.submit();
  EXPECT_THAT(last.read<float>(), ElementsAre(36));
}

TEST_F(Commands, ARefusedCallRecordsNothing) {
  const Buffer four = floats({1, 2, 3, 4});
  const Buffer c = floats({7, 7, 7, 7});
  const GemmProblem square{.m = 2, .n = 2, .k = 2};
  GemmProblem biased = square;
  biased.bias = true;
  const Device other(test_device_options());
  EXPECT_THAT([&] { commands.gemm({2, 2, 0}, {four, four, c}); }, refuses("k"));
  EXPECT_THAT([&] { commands.gemm(square, {four, floats({1, 2, 3}), c}); }, refuses("b"));
  EXPECT_THAT([&] { commands.gemm(square, {{four, 16}, four, c}); }, refuses("a"));
  EXPECT_THAT([&] { commands.gemm(scalar, {four, four, {c, 4}}); }, refuses("c"));
  EXPECT_THAT([&] { commands.gemm(square, {c, four, c}); }, refuses("c"));
  EXPECT_THAT([&] { commands.gemm(biased, {four, four, c}); }, refuses("bias"));
  EXPECT_THAT([&] { commands.gemm(square, {other.allocate(16), four, c}); }, refuses("a"));
  EXPECT_THAT(
      [&] {
        commands.gemm(square, {four, four, c}, {}, Scratch{four, 5});
      },
      refuses("scratch"));
  EXPECT_THAT([&] { commands.conv({1, 1, 3, 2, 1, 1, 1}, {four, four, c}); }, refuses("x"));
  EXPECT_THAT([&] { commands.copy(floats({1, 2, 3, 4, 5}), c); }, refuses("to"));

  // Not even the first of its dispatches, where only a later one cannot be built.
  Plan broken = plan(square, capabilities());
  broken.dispatches.push_back({.kernel = {"no/such-shader"}, .workgroups = 1});
  EXPECT_THROW(commands.record(broken, std::array<BufferSlice, 4>{four, four, c}), Unsupported);

  const Buffer later = floats({0});
  commands.gemm(scalar, {four, floats({5}), later});
  run(commands);
  EXPECT_THAT(c.read<float>(), Each(7));
  EXPECT_THAT(later.read<float>(), ElementsAre(5));
}

TEST_F(Commands, APreparationNeedsOnlyTheOperandsThatItTouches) {
  // The product stands for any pass that reads constant operands and writes `prepared`.
  Plan made = plan(scalar, capabilities());
  made.preparation = std::exchange(made.dispatches, {});
  made.operands[2] = {"prepared", 0, 4};
  made.operands.push_back({"output", 0, 4, true});
  std::vector<BufferSlice> operands{floats({6}), floats({7}), {}, {}, {}};
  EXPECT_THAT([&] { commands.prepare(made, operands); }, refuses("prepared"));
  operands[2] = operands[1];
  EXPECT_THAT([&] { commands.prepare(made, operands); }, refuses("prepared"));
  operands[2] = floats({0});
  commands.prepare(made, operands);
  run(commands);
  EXPECT_THAT(operands[2].buffer.read<float>(), ElementsAre(42));
}

TEST_F(Commands, MarksTimeWhatLiesBetweenThem) {
  const Buffer big = device().allocate(16 << 20);
  const std::uint32_t start = commands.timestamp();
  commands.fill(big, 1);
  const std::uint32_t middle = commands.timestamp();
  commands.fill(big, 2);
  const std::uint32_t end = commands.timestamp();
  run(commands);
  EXPECT_GT(commands.elapsed_us(start, middle), 0);
  EXPECT_NEAR(commands.elapsed_us(start, middle) + commands.elapsed_us(middle, end),
              commands.elapsed_us(start, end), 1e-3);
}

TEST_F(Commands, ABufferTakesMoreThanOneTransferAndRefusesWhatOverhangs) {
  std::vector<std::uint32_t> words((17 << 20) / 4);
  std::iota(words.begin(), words.end(), 0);
  const Buffer buffer = device().upload(words);
  EXPECT_TRUE(buffer.read<std::uint32_t>() == words);
  std::array<std::byte, 8> bytes{};
  EXPECT_THAT([&] { buffer.read(bytes, buffer.size() - 7); }, refuses("byte_offset"));
  EXPECT_THAT([&] { buffer.write(bytes, ~std::uint64_t{0}); }, refuses("byte_offset"));
  EXPECT_THAT([] { return device().allocate(0); }, refuses("bytes"));
  EXPECT_THROW(static_cast<void>(device().allocate(capabilities().max_buffer_bytes + 1)),
               Unsupported);
}

TEST(Lifetimes, AListAndItsBuffersOutliveTheirDevice) {
  std::optional<Device> device(std::in_place, test_device_options());
  const Buffer c = device->allocate(4);
  CommandList commands = device->commands();
  commands.gemm(scalar, {device->upload(std::array{6.0F}), device->upload(std::array{7.0F}), c});
  device.reset();
  run(commands);
  EXPECT_THAT(c.read<float>(), ElementsAre(42));
}

TEST(Pipelines, AreBuiltOnceAndServeOtherSizesAndFactors) {
  vk::Context context(test_device_options());
  const Capabilities& device = context.gpu().info().capabilities;
  const KernelOptions any_shape{.variant = gemm_variants(device).back().name};
  const auto pipeline = [&](const GemmProblem& problem) {
    return context.pipelines().get(plan(problem, device, any_shape).dispatches.at(0).kernel);
  };
  const auto first = pipeline({64, 64, 64});
  EXPECT_EQ(pipeline({64, 64, 64}), first);
  EXPECT_EQ(pipeline({.m = 128, .n = 192, .k = 256, .alpha = 3}), first);
  EXPECT_NE(pipeline({.m = 64, .n = 64, .k = 64, .dtype = DType::bf16}), first);
}

}  // namespace
}  // namespace onegpu::app::test
