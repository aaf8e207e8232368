#include "platform/process_tree.hpp"

#include <fmt/format.h>
#include <windows.h>

#include <cstdlib>
#include <map>
#include <string_view>

namespace onegpu::app {
namespace {

/// While it lives, new programs ignore Ctrl-C: they inherit that from this one.
class IgnoredCtrlC {
 public:
  IgnoredCtrlC() { SetConsoleCtrlHandler(nullptr, TRUE); }
  ~IgnoredCtrlC() { SetConsoleCtrlHandler(nullptr, FALSE); }
};

class JobObject : public ProcessTree {
 public:
  ~JobObject() override { CloseHandle(job_); }

  int spawn(uv_loop_t& loop, uv_process_t& root, uv_process_options_t options) override {
    const IgnoredCtrlC meanwhile;
    if (const int status = uv_spawn(&loop, &root, &options); status != 0) return status;
    root_ = &root;
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    SetInformationJobObject(job_, JobObjectExtendedLimitInformation, &limits, sizeof(limits));
    // libuv cannot start it suspended, but a program takes milliseconds to start one of its own.
    AssignProcessToJobObject(job_, root.process_handle);
    return 0;
  }

  /// The system closes the job's handle however this process ends.
  int guard(uv_loop_t& /*loop*/) override { return 0; }

  void kill() override {
    if (root_ == nullptr) return;
    TerminateJobObject(job_, EXIT_FAILURE);
    uv_process_kill(root_, SIGKILL);  // In case the system kept it out of the job.
  }

 private:
  HANDLE job_ = CreateJobObjectW(nullptr, nullptr);
  uv_process_t* root_ = nullptr;
};

}  // namespace

std::unique_ptr<ProcessTree> make_process_tree() { return std::make_unique<JobObject>(); }

Program in_shell(const std::string& command) {
  const char* chosen = std::getenv("COMSPEC");
  // With /s, cmd takes all between the outer quotes as it stands.
  return {.file = chosen != nullptr ? chosen : "cmd.exe",
          .words = {"cmd.exe", "/d", "/s", "/c", '"' + command + '"'},
          .is_quoted = true};
}

std::string ending_text(std::int64_t exit_status, int /*signal*/) {
  static const std::map<DWORD, std::string_view> causes{
      {STATUS_ACCESS_VIOLATION, "access violation"},
      {STATUS_DLL_NOT_FOUND, "a DLL is missing"},
      {STATUS_ILLEGAL_INSTRUCTION, "illegal instruction"},
      {STATUS_INTEGER_DIVIDE_BY_ZERO, "division by zero"},
      {STATUS_STACK_BUFFER_OVERRUN, "aborted"},
      {STATUS_STACK_OVERFLOW, "stack overflow"}};
  const auto code = static_cast<DWORD>(exit_status);
  const bool is_exception = code >> 28 == 0xC;
  if (!is_exception) return fmt::format("exited with status {}", static_cast<int>(code));
  const auto found = causes.find(code);
  return fmt::format("crashed with exception 0x{:08X}{}", code,
                     found == causes.end() ? "" : fmt::format(" ({})", found->second));
}

void surviving_broken_pipes(const std::function<void()>& write) { write(); }

void bind_to_parent(int channel) {
  SetHandleInformation(uv_get_osfhandle(channel), HANDLE_FLAG_INHERIT, 0);
}

}  // namespace onegpu::app
