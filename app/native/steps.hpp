// CUDA and OpenCL have no command lists, so their commands are kept as data and replayed.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <variant>
#include <vector>

#include "native/driver.hpp"

namespace onegpu::app {

struct Fill32 {
  Range range;
  std::uint32_t word = 0;
};

struct Copy {
  Range from, to;  ///< All of `from` is copied.
};

struct LocalMemory {
  std::uint64_t bytes = 0;
};

using LaunchArgument = std::variant<Range, LocalMemory, std::vector<std::byte>>;

struct Launch {
  std::shared_ptr<const Module> module;
  std::size_t kernel = 0;
  std::vector<LaunchArgument> arguments;
  std::optional<Sizes> threads;  ///< As in PlannedLaunch, and so are the next two.
  Sizes groups{};
  std::uint64_t shared_bytes = 0;

  [[nodiscard]] const std::string& name() const { return module->kernels().at(kernel).name; }
};

struct Timestamp {
  std::uint32_t number = 0;
};

using Step = std::variant<Fill32, Copy, Launch, Timestamp>;

/// What every Driver's commands() are.
class Steps : public Commands {
 public:
  void add(Step step) { steps_.push_back(std::move(step)); }

  void fill(const Memory& memory, std::uint32_t word) override;
  void copy(const Memory& from, const Memory& to) override;
  std::uint32_t timestamp() override;

 protected:
  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }
  [[nodiscard]] std::uint32_t timestamps() const { return timestamps_; }

 private:
  std::vector<Step> steps_;
  std::uint32_t timestamps_ = 0;
};

/// Neither API has a wait that ends by itself. False if the time is up first.
bool poll(const std::function<bool()>& is_done, std::chrono::nanoseconds timeout);

}  // namespace onegpu::app
