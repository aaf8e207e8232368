#include <fmt/format.h>

#include <algorithm>
#include <new>

#include "cli/commands.hpp"
#include "cli/help.hpp"
#include "cli/parser.hpp"
#include "console/console.hpp"
#include "model/text.hpp"
#include "platform/host.hpp"
#include "platform/signals.hpp"
#include "report/report.hpp"
#include "session/verdict.hpp"
#include "worker/worker.hpp"

namespace onegpu::app {
namespace {

bool asks_for_help(std::string_view word) { return word == "--help" || word == "-h"; }

const Command& command_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Command& command : all_commands()) {
    if (command.name == name) return command;
    names.push_back(command.name);
  }
  if (name.starts_with('-')) {
    throw InputError(fmt::format("a command must come first: {}", fmt::join(names, ", ")));
  }
  throw InputError(unknown_word("command", name, names));
}

std::string version_text() {
  const ToolRecord tool = this_tool();
  return fmt::format("{} {} (commit {})\n{}{}", program_name, tool.version, tool.commit,
                     tool.limitation, tool.limitation.empty() ? "" : "\n");
}

ExitCode dispatch(const std::vector<std::string>& words) {
  if (words.empty()) {
    log_note(program_help(all_commands()));
    return ExitCode::bad_input;
  }
  if (words[0] == worker_argument && words.size() == 2) {
    serve_as_worker(std::stoi(words[1]));
  } else if (words[0] == "--version" || words[0] == "-V") {
    print(version_text());
  } else if (words[0] == "help" || asks_for_help(words[0])) {
    print(words.size() > 1 ? command_help(command_named(words[1])) : program_help(all_commands()));
  } else if (const Command& command = command_named(words[0]);
             std::ranges::any_of(words, asks_for_help)) {
    print(command_help(command));
  } else {
    return command.run(parse_arguments(command, words));
  }
  return ExitCode::ok;
}

ExitCode guarded(const std::vector<std::string>& words) {
  try {
    return dispatch(words);
  } catch (const InputError& error) {
    log_error(error.what());
    return ExitCode::bad_input;
  } catch (const Interrupted&) {
    return interruption().value_or(ExitCode::trouble);
  } catch (const std::bad_alloc&) {
    log_error("the host is out of memory");
  } catch (const std::exception& error) {
    log_error(error.what());
  }
  return ExitCode::trouble;
}

}  // namespace
}  // namespace onegpu::app

int main(int argc, char** argv) {
  onegpu::app::prepare_process();
  return static_cast<int>(onegpu::app::guarded({argv + std::min(argc, 1), argv + argc}));
}
