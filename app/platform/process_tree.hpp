// What libuv leaves to each system when a program is started and ended.
#pragma once

#include <uv.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace onegpu::app {

struct Program {
  std::string file;
  std::vector<std::string> words;
  bool is_quoted = false;  ///< Then Windows gets the words as they are, with spaces between them.
};

/// A program and all that it starts: a process group, or a job object. Ctrl-C does not reach it.
class ProcessTree {
 public:
  virtual ~ProcessTree() = default;

  /// As uv_spawn(), but this object must outlast the loop.
  [[nodiscard]] virtual int spawn(uv_loop_t& loop, uv_process_t& root,
                                  uv_process_options_t options) = 0;

  /// Sees to it that all of it is ended if this process is killed outright. Negative on failure.
  [[nodiscard]] virtual int guard(uv_loop_t& loop) = 0;

  virtual void kill() = 0;
};

std::unique_ptr<ProcessTree> make_process_tree();

Program in_shell(const std::string& command);

/// As in "was killed by SIGSEGV", from what libuv says of a program's end.
std::string ending_text(std::int64_t exit_status, int signal);

/// Meanwhile, a write to a program that has ended fails, and does not end this one.
void surviving_broken_pipes(const std::function<void()>& write);

/// For a child that needs no guard: it then ends with its parent, and keeps the channel to itself.
void bind_to_parent(int channel);

}  // namespace onegpu::app
