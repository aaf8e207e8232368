// Cold times, on a made-up device whose one cache holds the last 64 MiB that were touched.
#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "measure/measure.hpp"

namespace onegpu::app {
namespace {

constexpr double mebibyte = 0x1p20;
// So short that the host's clock, which bounds a sample, never contradicts them.
constexpr double hot_us = 1e-5, cold_us = 2e-5, after_eviction_us = 5e-5;

struct Machine {
  double now_us = 0, traffic = 0;
  std::map<std::uint32_t, double> last_read;  ///< The traffic when each copy was.
  bool was_evicted = false;

  void call(std::uint32_t copy, double bytes) {
    const bool is_hot = last_read.contains(copy) && traffic - last_read[copy] < 64 * mebibyte;
    now_us += (is_hot ? hot_us : cold_us) + (was_evicted ? after_eviction_us : 0);
    last_read[copy] = traffic += bytes;
    was_evicted = false;
  }
};

struct FakeMemory : Memory {
  explicit FakeMemory(std::uint64_t size) : bytes(size) {}
  [[nodiscard]] std::uint64_t size() const override { return bytes; }
  void write(std::span<const std::byte>, std::uint64_t) const override {}
  void read(std::span<std::byte>, std::uint64_t) const override {}
  std::uint64_t bytes;
};

struct FakeCommands : Commands {
  explicit FakeCommands(Machine& on) : machine(on) {}
  void fill(const Memory& memory, std::uint32_t) override {
    steps.emplace_back([this, bytes = memory.size()] {
      machine.traffic += static_cast<double>(bytes);
      machine.was_evicted = true;
    });
  }
  void copy(const Memory&, const Memory&) override {}
  std::uint32_t timestamp() override {
    const auto mark = static_cast<std::uint32_t>(marks.size());
    marks.push_back(0);
    steps.emplace_back([this, mark] { marks[mark] = machine.now_us; });
    return mark;
  }
  void submit() override {
    for (const auto& step : steps) step();
  }
  bool wait_for(std::chrono::nanoseconds) override { return true; }
  [[nodiscard]] double elapsed_us(std::uint32_t from, std::uint32_t to) const override {
    return marks[to] - marks[from];
  }

  Machine& machine;
  std::vector<std::function<void()>> steps;
  std::vector<double> marks;
};

struct FakeDevice : Accelerator {
  [[nodiscard]] const DeviceInfo& info() const override { return device; }
  [[nodiscard]] std::shared_ptr<Commands> commands() const override {
    return std::make_shared<FakeCommands>(machine);
  }
  [[nodiscard]] std::shared_ptr<const Memory> allocate(std::uint64_t bytes) const override {
    return std::make_shared<FakeMemory>(bytes);
  }

  DeviceInfo device{.timestamp_bits = 64};
  mutable Machine machine;
};

Timing timing_of(Cache cache, double bytes, std::uint32_t room_for_copies) {
  const auto call_on = [bytes](std::uint32_t copy) -> RecordCall {
    return [=](Commands& commands) {
      auto& fake = dynamic_cast<FakeCommands&>(commands);
      fake.steps.emplace_back([=, &machine = fake.machine] { machine.call(copy, bytes); });
    };
  };
  const auto make = [&](std::uint32_t count) {
    std::vector<RecordCall> calls;
    for (std::uint32_t copy = 1; copy <= std::min(count, room_for_copies); ++copy) {
      calls.push_back(call_on(copy));
    }
    return calls;
  };
  const TimedWork work{.record = call_on(0),
                       .execute = [](Commands& commands) { commands.submit(); },
                       .copies = WeightCopies{bytes, make}};
  return measure(FakeDevice(), work, cache, 5);
}

TEST(Rotation, EveryCallFindsItsWeightsInMemoryAndNoneHasTheCostOfEviction) {
  for (const double bytes : {100.0, mebibyte, 3 * mebibyte, 40 * mebibyte, 900 * mebibyte}) {
    const Timing timing = timing_of(Cache::cold, bytes, 1000);
    EXPECT_EQ(timing.cold_method, "rotation");
    EXPECT_GE(timing.median_us, 0.999 * cold_us) << bytes;
    EXPECT_LE(timing.median_us, 1.02 * cold_us) << bytes;
  }
  EXPECT_NEAR(timing_of(Cache::hot, mebibyte, 1000).median_us, hot_us, hot_us / 100);
}

TEST(Rotation, WithLittleRoomSamplesAreShorterAndNoWarmer) {
  for (const std::uint32_t room : {0U, 9U}) {
    const Timing timing = timing_of(Cache::cold, mebibyte, room);
    EXPECT_EQ(timing.calls_per_sample, room + 1);
    for (const double sample : timing.samples_us) EXPECT_GE(sample, cold_us);
  }
}

}  // namespace
}  // namespace onegpu::app
