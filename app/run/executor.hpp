// Runs command lists without ever waiting for good.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <stdexcept>
#include <vector>

#include "accelerator/accelerator.hpp"
#include "onegpu/error.hpp"
#include "platform/signals.hpp"

namespace onegpu::app {

/// The device is still busy with the work, and of no more use than a lost one.
class Timeout : public DeviceLost {
 public:
  using DeviceLost::DeviceLost;
};

class Executor {
 public:
  explicit Executor(std::function<bool()> interrupted) : interrupted_(std::move(interrupted)) {}
  Executor(Executor&&) = default;
  Executor& operator=(Executor&&) = delete;
  ~Executor();

  /// Throws Interrupted if the caller wishes it. For any thread.
  void checkpoint() const;

  /// Submits the list and waits. On Timeout or Interrupted, it keeps the running list.
  void execute(Commands& commands, std::chrono::duration<double> limit);

  /// Frees the lists that it kept and that have ended since, and with them their devices.
  void release_finished();

 private:
  std::function<bool()> interrupted_;
  std::vector<std::shared_ptr<Commands>> abandoned_;
};

}  // namespace onegpu::app
