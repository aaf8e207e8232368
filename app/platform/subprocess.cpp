#include "platform/subprocess.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <map>
#include <system_error>
#include <thread>
#include <utility>

namespace onegpu::app {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::milliseconds poll_interval = 50ms;
constexpr std::chrono::milliseconds grace = 2s;
constexpr std::size_t longest_line = std::size_t{64} << 20;
constexpr int not_executable = 127;

[[noreturn]] void throw_start_failure(const std::string& file) {
  throw std::system_error(errno, std::generic_category(), "cannot start " + file);
}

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

std::string ending_text(int wait_status) {
  if (WIFSIGNALED(wait_status)) return "was killed by " + signal_text(WTERMSIG(wait_status));
  return fmt::format("exited with status {}", WEXITSTATUS(wait_status));
}

/// False if the other end is closed.
bool send_all(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) bytes.remove_prefix(static_cast<std::size_t>(sent));
  }
  return true;
}

/// Returns the wait status.
int reap(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}

/// Runs between fork() and exec(), where nothing may allocate.
[[noreturn]] void become(const char* file, char* const* words, int socket,
                         Subprocess::Channel channel) {
  setpgid(0, 0);
  // Outside the terminal's foreground group, a write to it could otherwise stop the program.
  std::signal(SIGTTOU, SIG_IGN);
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  if (channel == Subprocess::Channel::standard_streams) {
    dup2(socket, STDIN_FILENO);
    dup2(socket, STDOUT_FILENO);
  } else if (channel == Subprocess::Channel::all_output) {
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(socket, STDOUT_FILENO);
    dup2(socket, STDERR_FILENO);
  } else {
    fcntl(socket, F_SETFD, 0);
    dup2(STDERR_FILENO, STDOUT_FILENO);  // What a kernel prints must stay out of a report.
  }
  execvp(file, words);
  _exit(not_executable);
}

}  // namespace

Subprocess::Subprocess(const std::string& file, std::vector<std::string> words, Channel channel) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) throw_start_failure(file);
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  const auto [ours, theirs] = ends;
  if (channel == Channel::last_argument) words.push_back(std::to_string(theirs));
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);

  id_ = fork();
  if (id_ == 0) become(file.c_str(), pointers.data(), theirs, channel);
  close(theirs);
  if (id_ < 0) {
    close(ours);
    throw_start_failure(file);
  }
  setpgid(id_, id_);  // Here too, so that kill() finds the group however soon it comes.
  socket_ = ours;
}

Subprocess::~Subprocess() {
  close(socket_);
  end_after_grace();
}

void Subprocess::guard_descendants() {
  // The system signals only a child of its parent's death, so a shell in the group passes it on.
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw_start_failure("sh");
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  const auto [theirs, ours] = ends;
  lifeline_ = ours;
  guard_ = fork();
  if (guard_ == 0) {
    if (setpgid(0, id_) == 0 && dup2(theirs, STDIN_FILENO) >= 0) {
      execlp("sh", "sh", "-c", "trap '' HUP INT TERM; read -r _; kill -KILL 0", nullptr);
    }
    _exit(not_executable);
  }
  close(theirs);
  if (guard_ < 0) throw_start_failure("sh");
}

void Subprocess::send(std::string_view bytes) const { send_all(socket_, bytes); }

std::string Subprocess::read_line(Seconds patience, const std::function<void()>& checkpoint) {
  // Time is counted by the polls, so that a run that was suspended has lost none.
  Seconds waited{};
  std::size_t end = unread_.find('\n');
  while (end == std::string::npos) {
    checkpoint();
    if (waited >= patience) give_up(fmt::format("gave no answer in {:.3g} s", patience.count()));
    if (unread_.size() > longest_line) give_up("wrote a line with no end");
    const std::size_t searched = unread_.size();
    const auto start = std::chrono::steady_clock::now();
    if (!receive()) {
      end_after_grace();
      checkpoint();
      throw ProcessFailure(ending_text(*wait_status_));
    }
    waited += std::min<Seconds>(std::chrono::steady_clock::now() - start, 2 * poll_interval);
    end = unread_.find('\n', searched);
  }
  std::string line = unread_.substr(0, end);
  unread_.erase(0, end + 1);
  return line;
}

ProgramOutcome Subprocess::finish() {
  while (receive()) continue;
  end_after_grace();
  const int status = wait_status_.value();
  if (status != 0 && unread_.empty()) return {false, "it " + ending_text(status)};
  return {status == 0, std::move(unread_)};
}

bool Subprocess::receive() {
  // What the program started may hold the socket open after its end.
  const bool exited = has_exited();
  pollfd wanted{.fd = socket_, .events = POLLIN};
  if (poll(&wanted, 1, static_cast<int>(poll_interval.count())) <= 0) return !exited;
  std::array<char, 1 << 16> block{};
  const ssize_t count = read(socket_, block.data(), block.size());
  if (count > 0) unread_.append(block.data(), static_cast<std::size_t>(count));
  return count > 0 || (count < 0 && errno == EINTR);
}

bool Subprocess::has_exited() const {
  if (wait_status_) return true;
  // It is left unreaped, so that its number still stands for its group.
  siginfo_t info{};
  return waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         info.si_pid != 0;
}

void Subprocess::end_after_grace() {
  const auto deadline = std::chrono::steady_clock::now() + grace;
  while (!has_exited() && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(1ms);
  }
  kill();
}

void Subprocess::kill() {
  if (wait_status_) return;
  killpg(id_, SIGKILL);
  if (lifeline_ >= 0) close(lifeline_);
  if (guard_ > 0) reap(guard_);
  wait_status_ = reap(id_);
}

void Subprocess::give_up(const std::string& why) {
  kill();
  throw ProcessFailure(why);
}

ProgramOutcome run_to_end(std::vector<std::string> words) {
  const std::string file = words.at(0);
  return Subprocess(file, std::move(words), Subprocess::Channel::all_output).finish();
}

ParentChannel::ParentChannel(int socket) : requests_(fdopen(socket, "rb"), std::fclose) {
  if (!requests_) throw std::system_error(errno, std::generic_category());
  fcntl(socket, F_SETFD, FD_CLOEXEC);
}

bool ParentChannel::send(std::string_view bytes) const {
  return send_all(fileno(requests_.get()), bytes);
}

}  // namespace onegpu::app
