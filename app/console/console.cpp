#include "console/console.hpp"

#include <spdlog/logger.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/ansicolor_sink.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "files/files.hpp"
#include "model/text.hpp"
#include "platform/host.hpp"
#include "report/text.hpp"

namespace onegpu::app {
namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool takes_escapes(std::FILE* stream) {
  return terminal_columns(stream) && environment("TERM") != "dumb";
}

bool takes_colour(std::FILE* stream) {
  return takes_escapes(stream) && environment("NO_COLOR").empty();
}

std::size_t width_of(std::FILE* stream) {
  const std::size_t columns = terminal_columns(stream).value_or(Terminal().width);
  constexpr std::size_t usual_width = 80;  // A serial line or a container may not know its own.
  return columns > 0 ? columns : usual_width;
}

void log(spdlog::level::level_enum level, std::string_view message) {
  show_status("");
  const auto colour = takes_colour(stderr) ? spdlog::color_mode::always : spdlog::color_mode::never;
  spdlog::logger logger("", std::make_shared<spdlog::sinks::ansicolor_stderr_sink_mt>(colour));
  logger.set_formatter(std::make_unique<spdlog::pattern_formatter>(
      level == spdlog::level::info ? "%v" : "%^%l:%$ %v", spdlog::pattern_time_type::local, "\n"));
  logger.log(level, spdlog::string_view_t(printable_lines(trim(message), "")));
}

}  // namespace

void print(std::string_view text) {
  show_status("");
  replace_file(std::string(stdout_path), text);
}

Terminal stdout_terminal() { return {takes_colour(stdout), width_of(stdout)}; }

bool has_status_line() { return takes_escapes(stderr); }

void show_status(std::string_view text) {
  // With spaces, not an escape sequence, and short enough not to wrap.
  if (!has_status_line()) return;
  const std::size_t width = width_of(stderr) - 1;
  std::string line = wrapped(printable(text), width, "").front();
  line.append(width - std::min(width, display_width(line)), ' ');
  std::fputs(('\r' + line + '\r').c_str(), stderr);
  std::fflush(stderr);
}

void log_note(std::string_view message) { log(spdlog::level::info, message); }
void log_warning(std::string_view message) { log(spdlog::level::warn, message); }
void log_error(std::string_view message) { log(spdlog::level::err, message); }

}  // namespace onegpu::app
