#include "native/cuda/commands.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "native/cuda/module.hpp"
#include "native/steps.hpp"

namespace onegpu::app::cuda {
namespace {

constexpr int not_ready = 600, illegal_address = 700;
constexpr int capture_in_this_thread = 1;
constexpr unsigned record_inside_graph = 1;
constexpr Sizes largest_grid{0x7fffffff, 65535, 65535}, largest_block{1024, 1024, 64};

std::array<unsigned, 3> within(const Sizes& sizes, const Sizes& limits, std::string_view what) {
  if (!std::ranges::equal(sizes, limits, std::less_equal())) {
    throw Unsupported(fmt::format("the {} is {}, and CUDA allows {}", what, fmt::join(sizes, " x "),
                                  fmt::join(limits, " x ")));
  }
  return {static_cast<unsigned>(sizes[0]), static_cast<unsigned>(sizes[1]),
          static_cast<unsigned>(sizes[2])};
}

/// Timed steps are one graph, so that the host's launches are no part of their time. Others run
/// one at a time, so that a fault can be laid at its kernel's door.
class StreamCommands final : public Steps {
 public:
  explicit StreamCommands(std::shared_ptr<Context> context) : cuda_(std::move(context)) {}

  void submit() override {
    started_ = 0;
    if (timestamps() > 0) {
      if (!graph_) graph_ = capture();
      cuda_->launch_graph(graph_.get(), cuda_->stream);
      started_ = steps().size();
    }
    cuda_->is_busy = true;
  }

  bool wait_for(std::chrono::nanoseconds timeout) override {
    return poll([this] { return advance(); }, timeout);
  }

  [[nodiscard]] double elapsed_us(std::uint32_t from, std::uint32_t to) const override {
    float milliseconds = 0;
    cuda_->elapsed_ms(&milliseconds, events_.at(from).get(), events_.at(to).get());
    return 1e3 * milliseconds;
  }

 private:
  /// Starts the next step whenever the stream is idle. True once all have ended.
  bool advance() {
    for (;;) {
      const int status = cuda_->query_stream.unchecked(cuda_->stream);
      if (status == not_ready) return false;
      if (status != 0) throw DeviceLost(fault(status));
      cuda_->is_busy = false;
      if (started_ == steps().size()) return true;
      start(steps()[started_++]);
      cuda_->is_busy = true;
    }
  }

  [[nodiscard]] std::string fault(int status) const {
    const Launch* last =
        graph_ || started_ == 0 ? nullptr : std::get_if<Launch>(&steps()[started_ - 1]);
    return fmt::format(
        "{} {}: {}", last != nullptr ? last->name() : "a timed call",
        status == illegal_address ? "read or wrote far outside its buffers" : "stopped the device",
        cuda_->describe(status));
  }

  std::shared_ptr<void> capture() {
    while (events_.size() < timestamps()) {
      Handle event = nullptr;
      cuda_->create_event(&event, 0);
      events_.push_back(owned(cuda_, event, &Functions::destroy_event));
    }
    Handle graph = nullptr;
    cuda_->begin_capture(cuda_->stream, capture_in_this_thread);
    try {
      for (const Step& step : steps()) start(step);
    } catch (const Error&) {
      cuda_->end_capture.unchecked(cuda_->stream, &graph);
      throw;
    }
    cuda_->end_capture(cuda_->stream, &graph);
    const std::shared_ptr<void> captured = owned(cuda_, graph, &Functions::destroy_graph);
    Handle instance = nullptr;
    cuda_->instantiate(&instance, graph, 0);
    return owned(cuda_, instance, &Functions::destroy_instance);
  }

  void start(const Step& step) const {
    std::visit([this](const auto& known) { enqueue(known); }, step);
  }

  void enqueue(const Fill32& fill) const {
    cuda_->fill(address_of(fill.range), fill.word, fill.range.bytes / 4, cuda_->stream);
  }

  void enqueue(const Copy& copy) const {
    cuda_->copy(address_of(copy.to), address_of(copy.from), copy.from.bytes, cuda_->stream);
  }

  void enqueue(const Timestamp& mark) const {
    cuda_->record_event(events_.at(mark.number).get(), cuda_->stream, record_inside_graph);
  }

  void enqueue(const Launch& launch) const {
    const auto grid = within(launch.groups, largest_grid, "grid");
    const auto block = within(launch.threads.value(), largest_block, "workgroup");
    std::vector<Address> addresses(launch.arguments.size());
    std::vector<void*> values;
    for (const LaunchArgument& argument : launch.arguments) {
      if (const auto* bytes = std::get_if<std::vector<std::byte>>(&argument)) {
        values.push_back(const_cast<std::byte*>(bytes->data()));  // The driver only copies them.
      } else {
        Address& address = addresses[values.size()] = address_of(std::get<Range>(argument));
        values.push_back(&address);
      }
    }
    cuda_->launch(function_of(*launch.module, launch.kernel), grid[0], grid[1], grid[2], block[0],
                  block[1], block[2], static_cast<unsigned>(launch.shared_bytes), cuda_->stream,
                  values.data(), nullptr);
  }

  std::shared_ptr<Context> cuda_;
  std::vector<std::shared_ptr<void>> events_;
  std::shared_ptr<void> graph_;
  std::size_t started_ = 0;
};

}  // namespace

std::shared_ptr<Commands> make_commands(std::shared_ptr<Context> context) {
  return std::make_shared<StreamCommands>(std::move(context));
}

}  // namespace onegpu::app::cuda
