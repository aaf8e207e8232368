#include "platform/host.hpp"

#include <fcntl.h>
#include <io.h>
#include <uv.h>
#include <windows.h>

#include <algorithm>
#include <cstdlib>
#include <limits>

namespace onegpu::app {
namespace {

HANDLE handle_of(std::FILE* stream) { return uv_get_osfhandle(_fileno(stream)); }

void let_console_take_escapes(std::FILE* stream) {
  if (DWORD mode = 0; GetConsoleMode(handle_of(stream), &mode)) {
    SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
}

}  // namespace

const char* const usual_python = "python";

void prepare_process() {
  for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  for (std::FILE* stream : {stdout, stderr}) {
    let_console_take_escapes(stream);
    // Unbuffered, a console would get a letter's bytes one by one. Whoever prints also flushes.
    std::setvbuf(stream, nullptr, _IOFBF, 1 << 16);
  }
  // The code page is the console's, and so would stay for the programs after this one.
  static const UINT code_page = GetConsoleOutputCP();
  if (code_page != CP_UTF8 && SetConsoleOutputCP(CP_UTF8)) {
    std::atexit([] { SetConsoleOutputCP(code_page); });
  }
}

std::optional<std::size_t> terminal_columns(std::FILE* stream) {
  CONSOLE_SCREEN_BUFFER_INFO console{};
  if (!GetConsoleScreenBufferInfo(handle_of(stream), &console)) return std::nullopt;
  return console.srWindow.Right - console.srWindow.Left + 1;
}

double available_host_bytes() {
  MEMORYSTATUSEX memory{.dwLength = sizeof(memory)};
  if (!GlobalMemoryStatusEx(&memory)) return std::numeric_limits<double>::infinity();
  return static_cast<double>(std::min(memory.ullAvailPhys, memory.ullAvailPageFile));
}

std::string this_program() {
  constexpr std::size_t longest_path = 3 * 32768;
  std::string path(longest_path, '\0');
  std::size_t size = path.size();
  return uv_exepath(path.data(), &size) == 0 ? path.substr(0, size) : "onegpu-bench";
}

}  // namespace onegpu::app
