#include "import/ggml/lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

#include "import/ggml/operations.hpp"
#include "import/words.hpp"
#include "model/text.hpp"

namespace onegpu::app {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::size_t longest_line = 8192;
constexpr std::string_view name_letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
constexpr std::string_view key_letters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

bool is_operation_name(std::string_view word) {
  return word.size() > 1 && word[0] >= 'A' && word[0] <= 'Z' &&
         word.find_first_not_of(name_letters) == npos;
}

/// Each of these is a problem of its own. Other operations are only counted, by name.
bool is_problem(std::string_view name) {
  return is_among("MUL_MAT* OUT_PROD CONV_* FLASH_ATTN*", name);
}

/// Removes the run of these letters that `text` ends in, and returns it.
std::string_view take_last(std::string_view& text, std::string_view letters) {
  const std::string_view run = text.substr(text.find_last_not_of(letters) + 1);
  text.remove_suffix(run.size());
  return run;
}

double number_in(std::string_view text) { return std::strtod(std::string(text).c_str(), nullptr); }

/// `before` and `after` stand around a test's parameters. 0 if they give no time.
double time_of_test(std::string_view before, std::string_view after) {
  if (const std::size_t unit = after.find(" us/run"); unit != npos) {
    after = after.substr(0, unit);
    return number_in(take_last(after, "0123456789."));
  }
  // SQL names its columns before the values.
  const auto columns = split(before.substr(std::min(before.find("op_params"), before.size())), ',');
  const auto column =
      static_cast<std::size_t>(std::ranges::find(columns, "time_us") - columns.begin());
  const auto values = split(after, ',');
  if (column >= std::min(columns.size(), values.size()) || values[column].empty()) return 0;
  return number_in(values[column].substr(1));
}

/// The test whose first parameter has its "=" at `equals`.
std::optional<LoggedCall> test_at(std::string_view line, std::size_t equals, const Place& place) {
  std::string_view before = line.substr(0, equals);
  const std::size_t start = equals - take_last(before, key_letters).size();
  const std::string_view gap = take_last(before, "(\"',;| \t");
  const std::string_view name = take_last(before, key_letters);
  if (start == equals || gap.find_first_of("(\"';|\t") == npos || !is_operation_name(name))
    return {};
  const std::string_view rest = line.substr(start);
  std::size_t end = rest.find_first_of("\"';|\t");
  if (gap == "(") end = rest.find(rest.find("):") == npos ? ")" : "):");  // Names have brackets.
  const std::string_view parameters = trim(rest.substr(0, end));
  const std::string_view after = rest.substr(std::min(end, rest.size()));
  // Any program may log "INFO(step=1)".
  const bool is_test = is_among("type*,*=* *=[*", parameters) ||
                       is_among(
                           "):*OK* ):*FAIL* ):*SUPPORTED* ):*supported* ):*us/run* "
                           "*?test?,* *?perf?,* *?support?,* *?grad?,*",
                           after);
  if (!is_test && !is_problem(name)) return {};
  LoggedCall call =
      ggml_call(name, fmt::format("{}({}{}", name, parameters, end == npos ? "" : ")"),
                place.moved_by(before.size()));
  call.set_time(time_of_test(before, after));
  return call;
}

/// From the words after the operation, as in "q4_K m=8 n=4 k=256 batch=2".
std::string parameters_of_timing(std::span<const Word> words) {
  std::vector<std::string> parameters;
  for (const auto& [word, place] : words) {
    if (word.find('=') == npos) {
      parameters.push_back(fmt::format("type_a={},type_b=f32", word));
    } else if (word.starts_with("batch=")) {
      parameters.push_back(fmt::format("bs=[{},1]", word.substr(word.find('=') + 1)));
    } else {
      parameters.push_back(word);
    }
  }
  return fmt::to_string(fmt::join(parameters, ","));
}

/// From "q(128,1,32,1),  k(128,256,8,1),  v(...),  m(...)". The log has neither types nor strides,
/// so they are those of llama.cpp's usual cache.
std::string parameters_of_attention(std::string_view line) {
  std::vector<std::string> sources;
  for (const std::string_view tensor : {" q(", " k(", " v(", " m("}) {
    const std::size_t start = line.find(tensor);
    if (start == npos) break;
    const std::string_view sizes = line.substr(start + tensor.size());
    sources.push_back(
        fmt::format("{}[{}]", sources.empty() ? "f32" : "f16", sizes.substr(0, sizes.find(')'))));
  }
  return sources.empty() ? ""
                         : fmt::format("(permute=[0,2,1,3],sources={})", fmt::join(sources, ","));
}

}  // namespace

LoggedCall ggml_call(std::string_view name, std::string_view text, const Place& place) {
  const char* op = name.starts_with("CONV_") ? "conv" : "gemm";
  if (name.starts_with("FLASH_ATTN")) op = "attention";
  return {read_ggml_operation, op, std::string(is_problem(name) ? text : name), place};
}

std::optional<LoggedCall> find_ggml_test(std::string_view line, const Place& place) {
  line = line.substr(0, longest_line);
  for (std::size_t equals = line.find('='); equals != npos; equals = line.find('=', equals + 1)) {
    if (auto call = test_at(line, equals, place)) return call;
  }
  return std::nullopt;
}

std::optional<LoggedCall> find_ggml_timing(std::string_view line, const Place& place) {
  if (line.size() > longest_line || line.find(" x ") == npos) return std::nullopt;
  const std::size_t colon = line.rfind(':', line.find(" x "));
  if (colon == npos) return std::nullopt;
  const std::vector<Word> timing = words_of(line.substr(colon + 1), place);
  if (timing.size() < 4 || timing[1].text != "x" || !is_among("us ms", timing[3].text) ||
      timing[0].text.size() > 9 || !std::ranges::all_of(timing[0].text, is_digit)) {
    return std::nullopt;
  }
  // The name of a fusion comes before that of its first operation.
  const std::vector<Word> words = words_of(line.substr(0, colon), place);
  const auto name_in = [](const Word& word) { return word.text.substr(0, word.text.find('(')); };
  const auto is_name = [&](const Word& word) { return is_operation_name(name_in(word)); };
  const auto last = std::ranges::find_if(words.rbegin(), words.rend(), is_name);
  if (last == words.rend()) return std::nullopt;
  std::string name = name_in(*last);
  std::string text = name;
  if (name.starts_with("MUL_MAT")) {
    if (name.ends_with("_VEC")) name.resize(name.rfind('_'));
    const std::span sizes(last.base(), words.end());
    text = fmt::format("{}({})", name, parameters_of_timing(sizes));
  } else if (name == "FLASH_ATTN_EXT") {
    text += parameters_of_attention(line);
  }
  LoggedCall call = ggml_call(name, text, last->place);
  call.is_profiled = true;
  call.repeats = std::max<std::uint64_t>(std::stoull(timing[0].text), 1);
  call.set_time(number_in(timing[2].text) * (timing[3].text == "ms" ? 1000 : 1));
  return call;
}

}  // namespace onegpu::app
