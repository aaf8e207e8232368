#include "cli/help.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/text.hpp"

namespace onegpu::app {
namespace {

constexpr std::size_t page_width = 100;
constexpr std::size_t option_column = 28;
constexpr std::size_t command_column = 14;

/// The term, and beside it the text, wrapped.
std::string two_columns(std::string_view term, std::string_view text, std::size_t column) {
  std::string lines = fmt::format("  {:{}} ", term, column - 4);
  std::size_t used = lines.size();
  for (const std::string_view word : split(text, ' ')) {
    if (used + 1 + word.size() > page_width) {
      used = column - 1;
      lines += '\n' + std::string(used, ' ');
    }
    lines.append(" ").append(word);
    used += 1 + word.size();
  }
  return lines + '\n';
}

}  // namespace

std::string usage_of(const Command& command) {
  std::string usage = fmt::format("{} {}", program_name, command.name);
  if (!std::ranges::all_of(command.options, is_positional)) usage += " [OPTIONS]";
  for (const Option& option : command.options) {
    if (!is_positional(option)) continue;
    const std::string word = option.name + (option.repeatable ? "..." : "");
    usage += option.required ? " " + word : " [" + word + "]";
  }
  return usage;
}

std::string synopsis_of(const Option& option) {
  return option.value.empty() ? option.name : option.name + " " + option.value;
}

std::string example_of(const Command& command) {
  return std::string(trim(fmt::format("{} {} {}", program_name, command.name, command.example)));
}

std::vector<OptionGroup> groups_of(const Command& command) {
  std::vector<OptionGroup> groups{{"Arguments"}};
  for (const Option& option : command.options) {
    if (option.group.empty()) continue;
    const std::string heading = is_positional(option) ? groups[0].heading : option.group;
    auto group = std::ranges::find(groups, heading, &OptionGroup::heading);
    if (group == groups.end()) group = groups.insert(group, {heading});
    group->options.push_back(&option);
  }
  if (groups[0].options.empty()) groups.erase(groups.begin());
  return groups;
}

std::string program_help(std::span<const Command> commands) {
  std::string list;
  for (const Command& command : commands) {
    list += two_columns(command.name, command.summary, command_column);
  }
  return fmt::format(
      "{1}\n\n"
      "Usage: {0} COMMAND [OPTIONS]\n"
      "       {0} COMMAND --help\n"
      "       {0} --version\n\n"
      "Commands:\n{2}\nExit codes:\n{3}\n"
      "Example:\n  {0} gemm --m 1024 --n 1024 --k 1024\n",
      program_name, program_summary, list, exit_codes_help);
}

std::string command_help(const Command& command) {
  std::string help = fmt::format("{}\n\nUsage: {}\n", command.summary, usage_of(command));
  for (const OptionGroup& group : groups_of(command)) {
    help += fmt::format("\n{}:\n", group.heading);
    for (const Option* option : group.options) {
      help += two_columns(synopsis_of(*option), option->help, option_column);
    }
  }
  if (!command.notes.empty()) help += fmt::format("\n{}\n", command.notes);
  return help + fmt::format("\nExample:\n  {}\n", example_of(command));
}

}  // namespace onegpu::app
