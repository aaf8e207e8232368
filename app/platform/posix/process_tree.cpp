#include "platform/process_tree.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <array>
#include <csignal>
#include <cstring>
#include <map>
#include <regex>
#include <string_view>

namespace onegpu::app {
namespace {

class ProcessGroup : public ProcessTree {
 public:
  int spawn(uv_loop_t& loop, uv_process_t& root, uv_process_options_t options) override {
    options.flags |= UV_PROCESS_DETACHED;
    const int status = uv_spawn(&loop, &root, &options);
    if (status == 0) id_ = root.pid;
    return status;
  }

  /// The system tells only a child of its parent's death, so a shell waits for that and acts.
  int guard(uv_loop_t& loop) override {
    std::string shell = "/bin/sh";
    std::string flag = "-c";
    std::string script = fmt::format("trap '' HUP INT TERM; read -r _; kill -KILL -{}", id_);
    std::array<char*, 4> words{shell.data(), flag.data(), script.data(), nullptr};
    uv_pipe_init(&loop, &lifeline_, /*ipc=*/0);
    uv_stdio_container_t input{static_cast<uv_stdio_flags>(UV_CREATE_PIPE | UV_READABLE_PIPE),
                               {.stream = reinterpret_cast<uv_stream_t*>(&lifeline_)}};
    const uv_process_options_t options{.file = words[0],
                                       .args = words.data(),
                                       .flags = UV_PROCESS_DETACHED,
                                       .stdio_count = 1,
                                       .stdio = &input};
    return uv_spawn(&loop, &guard_, &options);
  }

  void kill() override {
    if (id_ != 0) killpg(id_, SIGKILL);
    if (uv_is_active(reinterpret_cast<uv_handle_t*>(&guard_))) uv_process_kill(&guard_, SIGKILL);
  }

 private:
  pid_t id_ = 0;
  uv_process_t guard_{};
  uv_pipe_t lifeline_{};  ///< The guard's input, which ends when this process does.
};

std::string signal_text(int number) {
  static const std::map<int, std::string_view> names{
      {SIGABRT, "SIGABRT"}, {SIGBUS, "SIGBUS"},  {SIGFPE, "SIGFPE"},   {SIGHUP, "SIGHUP"},
      {SIGILL, "SIGILL"},   {SIGINT, "SIGINT"},  {SIGKILL, "SIGKILL"}, {SIGPIPE, "SIGPIPE"},
      {SIGSEGV, "SIGSEGV"}, {SIGSYS, "SIGSYS"},  {SIGTERM, "SIGTERM"}, {SIGTRAP, "SIGTRAP"},
      {SIGXCPU, "SIGXCPU"}, {SIGXFSZ, "SIGXFSZ"}};
  const auto found = names.find(number);
  if (found == names.end()) return fmt::format("signal {} ({})", number, strsignal(number));
  return fmt::format("{} ({})", found->second, strsignal(number));
}

}  // namespace

std::unique_ptr<ProcessTree> make_process_tree() { return std::make_unique<ProcessGroup>(); }

Program in_shell(const std::string& command) {
  // A simple command takes the shell's place, so that the signal that ends it is seen. Its
  // assignments must stay ahead of `exec`, where the shell expands them as such.
  static const std::regex simple(R"(((?:\s*\w+=(?:[^\s'"`\\({]|'[^']*'|"[^"`\\(]*")*\s)*)\s*)"
                                 R"((?!exec\s|\w+=|[\s(]))");
  std::smatch start;
  if (command.find_first_of(";&|\n") != std::string::npos ||
      !std::regex_search(command, start, simple, std::regex_constants::match_continuous)) {
    return {"sh", {"sh", "-c", command}};
  }
  return {"sh", {"sh", "-c", start.str(1) + "exec " + start.suffix().str()}};
}

std::string ending_text(std::int64_t exit_status, int signal) {
  if (signal != 0) return "was killed by " + signal_text(signal);
  return fmt::format("exited with status {}", exit_status);
}

void surviving_broken_pipes(const std::function<void()>& write) {
  const auto before = std::signal(SIGPIPE, SIG_IGN);
  write();
  std::signal(SIGPIPE, before);
}

void bind_to_parent(int channel) {
  fcntl(channel, F_SETFD, FD_CLOEXEC);
  std::signal(SIGPIPE, SIG_IGN);
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
}

}  // namespace onegpu::app
