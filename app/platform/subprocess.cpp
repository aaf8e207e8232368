#include "platform/subprocess.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "platform/child_process.hpp"
#include "platform/file_request.hpp"
#include "platform/process_tree.hpp"
#include "platform/signals.hpp"

namespace onegpu::app {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds grace{2};
constexpr std::size_t longest_line = std::size_t{64} << 20;

}  // namespace

Subprocess::Subprocess(std::string file, std::vector<std::string> words, Channel channel)
    : child_(std::make_unique<ChildProcess>(Program{std::move(file), std::move(words)}, channel)) {}

Subprocess::Subprocess(const std::string& shell_command)
    : child_(std::make_unique<ChildProcess>(in_shell(shell_command), Channel::standard_streams)) {}

Subprocess::~Subprocess() {
  child_->close_input();
  child_->close_output();
  end_after_grace();
}

void Subprocess::send(std::string_view bytes) const {
  if (!bytes.empty()) child_->write(bytes);
}

std::string Subprocess::read_line(Seconds patience, const std::function<void()>& checkpoint) {
  // Time is counted by the polls, so that a run that was suspended has lost none.
  Seconds waited{};
  std::size_t end = unread_.find('\n');
  while (end == std::string::npos) {
    checkpoint();
    if (waited >= patience) give_up(fmt::format("gave no answer in {:.3g} s", patience.count()));
    if (unread_.size() > longest_line) give_up("wrote a line with no end");
    const std::size_t searched = unread_.size();
    const Clock::time_point start = Clock::now();
    if (!receive()) {
      end_after_grace();
      checkpoint();
      throw ProcessFailure(child_->ending().value().text);
    }
    waited += std::min<Seconds>(Clock::now() - start, 2 * ChildProcess::moment);
    end = unread_.find('\n', searched);
  }
  std::string line = unread_.substr(0, end);
  unread_.erase(0, end + 1);
  return line;
}

ProgramOutcome Subprocess::finish() {
  child_->close_input();
  while (receive()) {
    if (!signal_exit_code()) continue;
    kill();  // It has a process group of its own, which the terminal's signal does not reach.
    throw Interrupted();
  }
  end_after_grace();
  const auto& [succeeded, how] = child_->ending().value();
  if (!succeeded && unread_.empty()) return {false, "it " + how};
  return {succeeded, std::move(unread_)};
}

void Subprocess::kill() { child_->kill(); }

bool Subprocess::receive() {
  // What the program started may hold the pipe open after its end.
  const bool had_ended = child_->ending().has_value();
  const Clock::time_point deadline = Clock::now() + ChildProcess::moment;
  while (const std::optional<std::string> bytes = child_->read()) {
    unread_ += *bytes;
    if (!bytes->empty() || !had_ended) return true;
    if (Clock::now() >= deadline) break;
  }
  return false;
}

void Subprocess::end_after_grace() {
  const Clock::time_point deadline = Clock::now() + grace;
  while (!child_->ending() && Clock::now() < deadline) child_->await_event();
  kill();
}

void Subprocess::give_up(const std::string& why) {
  kill();
  throw ProcessFailure(why);
}

ProgramOutcome run_to_end(std::vector<std::string> words, std::string_view input) {
  try {
    std::string file = words.at(0);
    Subprocess program(std::move(file), std::move(words), Subprocess::Channel::all_output);
    program.send(input);
    return program.finish();
  } catch (const ProcessFailure& failure) {
    return {false, fmt::format("it {}", failure.what())};
  }
}

ParentChannel::ParentChannel(int descriptor)
    : descriptor_(descriptor), requests_(fdopen(descriptor, "rb"), std::fclose) {
  if (!requests_) throw std::system_error(errno, std::generic_category());
  bind_to_parent(descriptor);
}

bool ParentChannel::send(std::string_view bytes) const {
  constexpr int at_its_end = -1;
  while (!bytes.empty()) {
    const uv_buf_t buffer = buffer_of(bytes);
    const int count = FileRequest().attempt(uv_fs_write, descriptor_, &buffer, 1, at_its_end);
    if (count < 0) return false;
    bytes.remove_prefix(count);
  }
  return true;
}

}  // namespace onegpu::app
