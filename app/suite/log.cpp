// Finds other tools' commands in logs and scripts, behind any prefix, and counts their repeats.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "model/text.hpp"
#include "suite/foreign.hpp"
#include "suite/tool_commands.hpp"
#include "suite/tree.hpp"

namespace onegpu::app {
namespace {

struct Program {
  std::string_view name;  ///< In lower case.
  void (*read)(const ToolCommand&, Loader&);
  std::size_t words_before_flags = 0;
};

constexpr std::array<Program, 3> programs{{{"miopendriver", read_miopen_command, 1},
                                           {"rocblas-bench", read_rocblas_command},
                                           {"hipblaslt-bench", read_hipblaslt_command}}};

/// A command, or with no program a map of rocBLAS's YAML.
struct Call {
  const Program* program = nullptr;
  std::string_view text;  ///< From the program's name on, with the lines that continue it.
  Place place;
  std::uint64_t repeats = 1;
};

/// Tells a command from a sentence that mentions the program.
bool is_invocation(std::string_view after_name, const Program& program) {
  const auto words = words_of(after_name.substr(0, 64), {});
  const bool name_ends = !after_name.empty() && after_name[0] != ' ' && after_name[0] != '\t';
  const std::size_t first = name_ends ? 1 : 0;
  if (name_ends && words[0].text != ".exe" && words[0].text != "\"") return false;
  if (words.size() <= first) return false;
  if (program.words_before_flags == 1 && words[first].text.starts_with("conv")) return true;
  const std::size_t flag = first + program.words_before_flags;
  return words[first].text == "\\" ||
         (flag < words.size() && (words[flag].text.starts_with('-') || words[flag].text == "\\"));
}

std::optional<Call> find_call(std::string_view line, const Place& place) {
  const std::string lower = lower_case(line);
  const std::size_t brace = lower.find('{');
  if (brace != std::string::npos && lower.find(rocblas_function_key, brace) != std::string::npos) {
    return Call{nullptr, line.substr(brace), place.moved_by(brace)};
  }
  for (const Program& program : programs) {
    const std::size_t start = lower.rfind(program.name);
    if (start != std::string::npos &&
        is_invocation(std::string_view(lower).substr(start + program.name.size()), program)) {
      return Call{&program, line.substr(start), place.moved_by(start)};
    }
  }
  return std::nullopt;
}

/// The command's words, up to where the shell would end it.
std::vector<Word> command_words(const Call& call) {
  constexpr std::string_view shell_marks = "#|&;<>";
  std::vector<Word> words;
  words.reserve(64);
  std::string_view rest = call.text;
  for (Place place = call.place; !rest.empty(); place = {place.source, place.line + 1}) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    for (Word& word : words_of(line, place)) {
      if (std::ranges::count(shell_marks, word.text[0]) > 0 || word.text.starts_with("2>"))
        return words;
      const bool last = word.text.ends_with(';');
      if (last || word.text.ends_with('\\')) word.text.pop_back();
      if (!word.text.empty()) words.push_back(std::move(word));
      if (last) return words;
    }
  }
  return words;
}

void read_call(const Call& call, Loader& loader) {
  if (call.program == nullptr) {
    const Tree tree = parse_yaml(call.text.substr(0, call.text.rfind('}') + 1), call.place);
    Settings entry;
    for (const Node& map : tree.documents()) {
      for (const Member& member : map.members()) put(entry, member.key.text, member.value.word());
    }
    if (find_setting(entry, rocblas_function_key) == nullptr) {
      fail(call.place, "expected a map with the key rocblas_function, closed on the same line");
    }
    return read_rocblas_entry(entry, call.place, call.repeats, loader);
  }
  const std::vector<Word> words = command_words(call);
  if (words.size() < 2) fail(call.place, "the command ends after the program's name");
  ToolCommand command{std::span(words).subspan(1), words[0].text, call.place, call.repeats};
  command.text.reserve(call.text.size());
  for (const Word& word : command.arguments) (command.text += ' ') += word.text;
  call.program->read(command, loader);
}

}  // namespace

bool is_log_line(std::string_view line) { return find_call(line, {}).has_value(); }

void read_log(const Source& source, Loader& loader) {
  std::vector<Call> calls;
  std::unordered_map<std::string_view, std::size_t> position;
  const auto finish = [&](const Call& call) {
    const auto [found, is_new] = position.emplace(call.text, calls.size());
    if (!is_new) return void(++calls[found->second].repeats);
    calls.push_back(call);
    loader.check_room(calls.size(), call.place);
  };
  std::optional<Call> call;
  for_each_line(source, [&](std::string_view line, const Place& place) {
    if (call) {
      call->text = {std::to_address(call->text.begin()), std::to_address(line.end())};
    } else {
      call = find_call(line, place);
    }
    if (!call && line.starts_with("- {")) call = {nullptr, line.substr(2), place.moved_by(2)};
    if (call && !line.ends_with('\\')) finish(*std::exchange(call, std::nullopt));
    return true;
  });
  if (call) finish(*call);
  for (const Call& distinct : calls) read_call(distinct, loader);
}

}  // namespace onegpu::app
