// A running program and its pipes, on an event loop of its own that turns only inside these calls.
#pragma once

#include <uv.h>

#include <array>
#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/process_tree.hpp"
#include "platform/subprocess.hpp"

namespace onegpu::app {

class ChildProcess {
 public:
  static constexpr std::chrono::milliseconds moment{50};

  struct Ending {
    bool succeeded = false;
    std::string text;
  };

  /// Throws ProcessFailure if it cannot be started.
  ChildProcess(Program program, Subprocess::Channel channel);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  /// What a program that has ended cannot take is dropped.
  void write(std::string_view bytes);
  /// What arrives within a moment, which may be empty. Nothing at the end of the output.
  std::optional<std::string> read();
  void close_input();
  void close_output();

  /// Waits for its end or any other news of it, for a moment at most.
  void await_event();
  /// With all that it started. Waits until it is gone.
  void kill();
  [[nodiscard]] const std::optional<Ending>& ending() const { return ending_; }

 private:
  /// These two give libuv's status.
  int start(Program program, Subprocess::Channel channel);
  int spawn(Program& program, std::vector<uv_stdio_container_t> descriptors);
  void release();

  uv_loop_t loop_{};
  uv_timer_t timer_{};
  uv_process_t process_{};
  uv_pipe_t input_{}, separate_output_{};
  uv_pipe_t* output_ = &separate_output_;  ///< Or the input, where one pipe goes both ways.
  std::unique_ptr<ProcessTree> tree_ = make_process_tree();

  std::array<char, 1 << 16> block_{};
  std::string arrived_;
  bool is_writing_ = false;
  bool output_ended_ = false;
  bool was_killed_ = false;
  std::optional<Ending> ending_;
};

}  // namespace onegpu::app
