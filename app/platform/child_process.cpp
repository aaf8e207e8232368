#include "platform/child_process.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "platform/file_request.hpp"

namespace onegpu::app {
namespace {

using Channel = Subprocess::Channel;

constexpr int standard_input = 0;
constexpr int standard_error = 2;

uv_stream_t* as_stream(uv_pipe_t* pipe) { return reinterpret_cast<uv_stream_t*>(pipe); }

template <typename Handle>
void close_handle(Handle* handle) {
  auto* const any = reinterpret_cast<uv_handle_t*>(handle);
  if (!uv_is_closing(any)) uv_close(any, nullptr);
}

template <typename Handle>
ChildProcess& owner_of(const Handle* handle) {
  return *static_cast<ChildProcess*>(handle->loop->data);
}

uv_stdio_container_t inherited(int descriptor) { return {UV_INHERIT_FD, {.fd = descriptor}}; }

/// `use` is the program's.
uv_stdio_container_t new_pipe(uv_pipe_t& ours, int use) {
  return {static_cast<uv_stdio_flags>(UV_CREATE_PIPE | use), {.stream = as_stream(&ours)}};
}

[[noreturn]] void throw_start_failure(const std::string& file, int status) {
  throw ProcessFailure(fmt::format("cannot be started: {}: {}", file, uv_strerror(status)));
}

}  // namespace

ChildProcess::ChildProcess(Program program, Channel channel) {
  const std::string file = program.file;
  if (const int status = uv_loop_init(&loop_); status != 0) throw_start_failure(file, status);
  loop_.data = this;
  uv_timer_init(&loop_, &timer_);
  for (uv_pipe_t* pipe : {&input_, &separate_output_}) uv_pipe_init(&loop_, pipe, /*ipc=*/0);
  if (const int status = start(std::move(program), channel); status != 0) {
    release();
    throw_start_failure(file, status);
  }
}

ChildProcess::~ChildProcess() { release(); }

int ChildProcess::start(Program program, Channel channel) {
  if (channel == Channel::last_argument) {
    // What a kernel prints must stay out of a report.
    std::vector descriptors{inherited(standard_input), inherited(standard_error),
                            inherited(standard_error)};
    // The loop's own number is surely not that of a file that the program inherits.
    descriptors.resize(std::max(standard_error + 1, uv_backend_fd(&loop_)), {UV_IGNORE});
    program.words.push_back(std::to_string(descriptors.size()));
    descriptors.push_back(new_pipe(input_, UV_READABLE_PIPE | UV_WRITABLE_PIPE));
    output_ = &input_;
    return spawn(program, std::move(descriptors));
  }
  std::array<uv_file, 2> ends{};
  if (const int status = uv_pipe(ends.data(), UV_NONBLOCK_PIPE, 0); status != 0) return status;
  const auto [ours, theirs] = ends;
  int status = uv_pipe_open(output_, ours);
  if (status == 0) {
    status = spawn(program, {new_pipe(input_, UV_READABLE_PIPE), inherited(theirs),
                             inherited(channel == Channel::all_output ? theirs : standard_error)});
  }
  FileRequest().attempt(uv_fs_close, theirs);
  return status == 0 ? tree_->guard(loop_) : status;
}

int ChildProcess::spawn(Program& program, std::vector<uv_stdio_container_t> descriptors) {
  std::vector<char*> words;
  for (std::string& word : program.words) words.push_back(word.data());
  words.push_back(nullptr);
  const auto on_exit = [](uv_process_t* process, std::int64_t status, int signal) {
    owner_of(process).ending_ = Ending{status == 0 && signal == 0, ending_text(status, signal)};
  };
  return tree_->spawn(
      loop_, process_,
      {.exit_cb = on_exit,
       .file = program.file.c_str(),
       .args = words.data(),
       .flags = program.is_quoted ? unsigned{UV_PROCESS_WINDOWS_VERBATIM_ARGUMENTS} : 0,
       .stdio_count = static_cast<int>(descriptors.size()),
       .stdio = descriptors.data()});
}

void ChildProcess::write(std::string_view bytes) {
  surviving_broken_pipes([&] {
    const uv_buf_t buffer = buffer_of(bytes);
    uv_write_t request{};
    const auto on_written = [](uv_write_t* done, int) {
      owner_of(done->handle).is_writing_ = false;
    };
    is_writing_ = uv_write(&request, as_stream(&input_), &buffer, 1, on_written) == 0;
    uv_run(&loop_, UV_RUN_NOWAIT);  // Most writes are done at once, and are no event to wait for.
    while (is_writing_) await_event();
  });
}

std::optional<std::string> ChildProcess::read() {
  const auto lend_block = [](uv_handle_t* pipe, std::size_t, uv_buf_t* buffer) {
    auto& block = owner_of(pipe).block_;
    *buffer = uv_buf_init(block.data(), block.size());
  };
  const auto on_read = [](uv_stream_t* pipe, ssize_t count, const uv_buf_t* buffer) {
    if (count > 0) owner_of(pipe).arrived_.append(buffer->base, count);
    if (count < 0) owner_of(pipe).output_ended_ = true;
  };
  if (output_ended_ || uv_read_start(as_stream(output_), lend_block, on_read) != 0) {
    return std::nullopt;
  }
  await_event();
  uv_read_stop(as_stream(output_));
  return std::exchange(arrived_, {});
}

void ChildProcess::close_input() { close_handle(&input_); }

void ChildProcess::close_output() { close_handle(output_); }

void ChildProcess::await_event() {
  uv_update_time(&loop_);
  uv_timer_start(
      &timer_, [](uv_timer_t*) {}, moment.count(), moment.count());
  uv_run(&loop_, UV_RUN_ONCE);
  uv_timer_stop(&timer_);
}

void ChildProcess::kill() {
  if (std::exchange(was_killed_, true)) return;  // Its number may be another's by now.
  tree_->kill();
  uv_run(&loop_, UV_RUN_DEFAULT);
}

void ChildProcess::release() {
  kill();
  uv_walk(
      &loop_, [](uv_handle_t* handle, void*) { close_handle(handle); }, nullptr);
  uv_run(&loop_, UV_RUN_DEFAULT);
  uv_loop_close(&loop_);
}

}  // namespace onegpu::app
