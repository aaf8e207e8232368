#include "platform/host.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <limits>

namespace onegpu::app {

const char* const usual_python = "python3";

void prepare_process() {
  std::signal(SIGXFSZ, SIG_IGN);  // A write beyond `ulimit -f` then fails as on a full disk.
  // The caller may have blocked it, and without it no child would be seen to end.
  sigset_t child_ended;
  sigemptyset(&child_ended);
  sigaddset(&child_ended, SIGCHLD);
  sigprocmask(SIG_UNBLOCK, &child_ended, nullptr);
  // No file may get the number of a closed standard stream. Opened the wrong way, it still fails.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

std::optional<std::size_t> terminal_columns(std::FILE* stream) {
  winsize size{};
  if (ioctl(fileno(stream), TIOCGWINSZ, &size) != 0) return std::nullopt;
  return size.ws_col;
}

double available_host_bytes() {
  double bytes = std::numeric_limits<double>::infinity();
  std::ifstream system("/proc/meminfo");
  for (std::string word; system >> word;) {
    if (double kib = 0; word == "MemAvailable:" && system >> kib) bytes = 1024 * kib;
  }
  std::ifstream container("/sys/fs/cgroup/memory.max");
  if (double limit = 0; container >> limit) bytes = std::min(bytes, limit);
  return bytes;
}

std::string this_program() {
  constexpr const char* link = "/proc/self/exe";
  return std::filesystem::exists(link) ? link : "onegpu-bench";
}

}  // namespace onegpu::app
