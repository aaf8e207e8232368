#include "cli/parser.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "model/case.hpp"
#include "model/text.hpp"

namespace onegpu::app {
namespace {

const Option* find_flag(const Command& command, std::string_view name) {
  const auto found = std::ranges::find(command.options, name, &Option::name);
  return found == command.options.end() || is_positional(*found) ? nullptr : &*found;
}

void declare(CLI::App& app, const Option& option, bool has_positionals) {
  CLI::Option* declared = nullptr;
  if (is_positional(option)) {
    declared = app.add_option(option.name);
    if (option.repeatable) declared->expected(1, -1)->allow_extra_args();
  } else if (!option.value.empty()) {
    declared = app.add_option(option.name);
  } else if (has_positionals) {
    declared = app.add_flag(option.name);
  } else {
    // The word after a switch can then only be its value, as in --trans-a false,true.
    declared = app.add_option(option.name)->expected(0, 1)->default_str("true");
  }
  if (!is_positional(option)) declared->take_all();
}

/// A key of a suite serves as a flag too: --trans_a is --trans-a.
std::string with_dashes(const Command& command, const std::string& word) {
  const std::size_t end = std::min(word.find('='), word.size());
  std::string name = word.substr(0, end);
  std::ranges::replace(name, '_', '-');
  if (find_flag(command, name) == nullptr) return word;
  if (end + 1 == word.size()) throw InputError(name + " needs a value after its =");
  return name + word.substr(end);
}

[[noreturn]] void refuse_extra(const Command& command, const std::string& word) {
  if (!word.starts_with('-')) {
    throw InputError(
        fmt::format("unexpected argument {}; a list has commas and no spaces", in_quotes(word)));
  }
  std::vector<std::string_view> flags{"--help"};
  for (const Option& option : command.options) {
    if (!is_positional(option)) flags.push_back(option.name);
  }
  throw InputError(unknown_word("option", word.substr(0, word.find('=')), flags));
}

void check_values(const Command& command, const Option& option,
                  const std::vector<std::string>& values) {
  if (values.empty() && option.required) throw InputError(option.name + " is missing");
  if (values.size() > 1 && !option.repeatable) throw InputError(option.name + " is given twice");
  for (const std::string& value : values) {
    if (value.empty() || find_flag(command, value) != nullptr) {
      throw InputError(option.name + " needs a value");
    }
  }
}

}  // namespace

Arguments parse_arguments(const Command& command, const std::vector<std::string>& command_line) {
  CLI::App app;
  app.set_help_flag();
  app.allow_extras()->allow_windows_style_options(false);
  const bool has_positionals = std::ranges::any_of(command.options, is_positional);
  for (const Option& option : command.options) declare(app, option, has_positionals);

  std::vector<std::string> reversed;
  for (std::size_t i = command_line.size(); i-- > 1;) {
    reversed.push_back(with_dashes(command, command_line[i]));
  }
  try {
    app.parse(std::move(reversed));
  } catch (const CLI::ArgumentMismatch& error) {
    const std::string message = error.what();
    throw InputError(message.substr(0, message.find(':')) + " needs a value");
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what());
  }

  std::vector<std::string> extras = app.remaining();
  std::erase(extras, "--");
  if (!extras.empty() && extras[0].starts_with('-')) refuse_extra(command, extras[0]);
  Arguments arguments{.command_line = command_line};
  for (const Option& option : command.options) {
    const std::vector<std::string>& values = app.get_option(option.name)->results();
    check_values(command, option, values);
    if (!values.empty()) arguments.given[option.name] = values;
  }
  if (!extras.empty()) refuse_extra(command, extras[0]);
  return arguments;
}

}  // namespace onegpu::app
