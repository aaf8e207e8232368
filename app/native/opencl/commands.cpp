#include "native/opencl/commands.hpp"

#include <array>
#include <vector>

#include "native/opencl/module.hpp"
#include "native/steps.hpp"

namespace onegpu::app::opencl {
namespace {

constexpr unsigned execution_status = 0x11d3, started_at = 0x1282, ended_at = 0x1283;
constexpr int complete = 0;

/// A queue is fed by the host, which may leave gaps. So the time between two marks is the sum of
/// what the device's clock gives for each command.
class QueueCommands final : public Steps {
 public:
  explicit QueueCommands(std::shared_ptr<const Context> context) : cl_(std::move(context)) {}

  void submit() override {
    events_.clear();
    marks_.clear();
    ended_ = 0;
    for (const Step& step : steps())
      std::visit([this](const auto& known) { enqueue(known); }, step);
    cl_->flush(cl_->queue.get());
  }

  bool wait_for(std::chrono::nanoseconds timeout) override {
    if (!poll([this] { return has_ended(); }, timeout)) return false;
    // NVIDIA's driver tells of a kernel's fault only here.
    if (const int status = cl_->finish.unchecked(cl_->queue.get()); status != 0) throw lost(status);
    return true;
  }

  [[nodiscard]] double elapsed_us(std::uint32_t from, std::uint32_t to) const override {
    std::uint64_t nanoseconds = 0;
    for (std::size_t i = marks_.at(from); i < marks_.at(to); ++i) {
      nanoseconds += ask<std::uint64_t>(cl_->event_time, events_[i].get(), ended_at) -
                     ask<std::uint64_t>(cl_->event_time, events_[i].get(), started_at);
    }
    return 1e-3 * static_cast<double>(nanoseconds);
  }

 private:
  static DeviceLost lost(int status) {
    return DeviceLost(
        "a kernel stopped the device, as one does that reads or writes far outside its buffers: " +
        describe(status));
  }

  bool has_ended() {
    for (; ended_ < events_.size(); ++ended_) {
      int state = complete;
      const int status = cl_->event_info.unchecked(events_[ended_].get(), execution_status,
                                                   sizeof state, &state, nullptr);
      if (status != 0 || state < complete) throw lost(status != 0 ? status : state);
      if (state > complete) return false;
    }
    return true;
  }

  void add_command(const auto& function, auto... arguments) {
    Handle event = nullptr;
    function(cl_->queue.get(), arguments..., 0, nullptr, &event);
    events_.emplace_back(event, cl_->release_event.unchecked);
  }

  void enqueue(const Fill32& fill) {
    add_command(cl_->fill, memory_of(fill.range).buffer(), &fill.word, sizeof fill.word,
                fill.range.offset, fill.range.bytes);
  }

  void enqueue(const Copy& copy) {
    add_command(cl_->copy, memory_of(copy.from).buffer(), memory_of(copy.to).buffer(),
                copy.from.offset, copy.to.offset, copy.from.bytes);
  }

  void enqueue(const Timestamp& /*mark*/) { marks_.push_back(events_.size()); }

  void enqueue(const Launch& launch) {
    const Handle kernel = kernel_of(*launch.module, launch.kernel);
    for (unsigned i = 0; i < launch.arguments.size(); ++i) set(kernel, i, launch.arguments[i]);
    std::array<Size, 3> local{};
    std::array<Size, 3> global{};
    unsigned dimensions = 1;
    for (unsigned axis = 0; axis < 3; ++axis) {
      local.at(axis) = launch.threads ? launch.threads->at(axis) : 1;
      global.at(axis) = launch.groups.at(axis) * local.at(axis);
      if (global.at(axis) > 1) dimensions = axis + 1;
    }
    add_command(cl_->launch, kernel, dimensions, nullptr, global.data(),
                launch.threads ? local.data() : nullptr);
  }

  void set(Handle kernel, unsigned index, const LaunchArgument& argument) const {
    if (const auto* bytes = std::get_if<std::vector<std::byte>>(&argument)) {
      return cl_->set_argument(kernel, index, bytes->size(), bytes->data());
    }
    if (const auto* local = std::get_if<LocalMemory>(&argument)) {
      return cl_->set_argument(kernel, index, local->bytes, nullptr);
    }
    const auto& range = std::get<Range>(argument);
    const Handle buffer = range.memory ? memory_of(range).part(range.offset, range.bytes) : nullptr;
    cl_->set_argument(kernel, index, sizeof buffer, &buffer);
  }

  std::shared_ptr<const Context> cl_;
  std::vector<Owned> events_;       ///< One for each command.
  std::vector<std::size_t> marks_;  ///< For each timestamp, the commands before it.
  std::size_t ended_ = 0;
};

}  // namespace

std::shared_ptr<Commands> make_commands(std::shared_ptr<const Context> context) {
  return std::make_shared<QueueCommands>(std::move(context));
}

}  // namespace onegpu::app::opencl
