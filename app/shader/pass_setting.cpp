#include "shader/pass_setting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <filesystem>

#include "model/text.hpp"
#include "onegpu/detail/rounding.hpp"
#include "ops/shader_parameters.hpp"
#include "shader/placeholders.hpp"

namespace onegpu::app {
namespace {

void fill_placeholders(const ManifestPass& pass, const Scope& scope, Compilation& how) {
  const auto value_of = [&](const std::string& name) {
    if (how.macros.contains(name)) return how.macros.at(name);
    std::string value = scope.macro_text({name, pass.source.place});
    if (value == name) fail(pass.source.place, "{" + name + "} names no field or macro");
    return value;
  };
  std::filesystem::path path = how.path;
  how.path = path.replace_filename(with_placeholders(path.filename().string(), value_of)).string();
  for (const auto& [name, values] : pass.defines) {
    if (!has_placeholder(name.text)) continue;
    auto macro = how.macros.extract(name.text);
    if (macro.empty()) continue;
    macro.key() = with_placeholders(name.text, value_of);
    for (char& letter : macro.key()) letter = static_cast<char>(std::toupper(letter));
    how.macros.insert(std::move(macro));
  }
}

}  // namespace

Compilation PassSetting::compilation_of(const ManifestPass& pass) const {
  Compilation how{pass.source.text, pass.entry_point, {}, manifest.include_folders};
  for (const std::string& macro : type_macros(operation)) how.macros[macro] = "1";
  for (const auto& [name, values] : pass.defines)
    how.macros[name.text] = scope.macro_text(values.front());
  for (const auto& [name, text] : defines) how.macros[name] = text;
  if (manifest.file) fill_placeholders(pass, scope, how);
  return how;
}

Sizes PassSetting::sizes_of(const std::vector<Word>& expressions) const {
  Sizes counts{1, 1, 1};
  std::ranges::transform(expressions, counts.begin(),
                         [&](const Word& count) { return scope.count(count); });
  return counts;
}

Sizes PassSetting::groups_of(const ManifestPass& pass, const Sizes& tile) const {
  if (pass.groups) return sizes_of(*pass.groups);
  const Extent grid = operation.shader_grid();
  return {divide_up(grid.columns, tile[0]), divide_up(grid.rows, tile[1]),
          divide_up(grid.planes, tile[2])};
}

std::uint32_t PassSetting::integer_word(const Word& expression) const {
  const double value = scope.number(expression);
  if (value != std::floor(value) || value < -0x1p31 || std::isinf(value)) {
    fail(expression.place,
         fmt::format("{} is {}, which is no 32-bit integer; use ceil(), floor() or float()",
                     in_quotes(expression.text), value));
  }
  return value < 0 ? static_cast<std::uint32_t>(static_cast<std::int32_t>(value))
                   : parameter_word(scope.count(expression));
}

std::uint32_t PassSetting::real_word(const Word& expression) const {
  return parameter_word(static_cast<float>(scope.number(expression)));
}

Words PassSetting::words_of(const std::vector<Argument>& arguments) const {
  Words block;
  std::vector<std::uint32_t>& words = block.words;
  for (const auto& [value, address_of] : arguments) {
    if (address_of || argument_of("uint64", value.text)) {
      words.resize(round_up(words.size(), 2));  // 64 bits start on 8 bytes.
      if (address_of) block.addresses[words.size()] = buffer_named(*address_of);
      const std::uint64_t wide = scope.count(value);
      words.insert(words.end(),
                   {static_cast<std::uint32_t>(wide), static_cast<std::uint32_t>(wide >> 32)});
    } else {
      words.push_back(scope.is_real(value) ? real_word(value) : integer_word(value));
    }
  }
  return block;
}

std::string PassSetting::buffer_named(const Word& name) const {
  std::vector<std::string> known = tensor_names(operation);
  for (const auto& [part, where] : scratch) known.push_back(part);
  if (std::ranges::count(known, name.text) > 0) return name.text;
  if (is_tensor_of_some_problem(name.text)) {
    throw Unsupported(fmt::format("{}: this problem has no {}", name.place.text(), name.text));
  }
  fail(name.place, unknown_word("buffer", name.text,
                                std::vector<std::string_view>(known.begin(), known.end())));
}

std::uint64_t PassSetting::bytes_to_clear(const Word& buffer) const {
  if (scratch.contains(buffer_named(buffer))) return scratch.at(buffer.text).bytes;
  const Tensor output = operation.output();
  if (buffer.text != output.name) fail(buffer.place, "only scratch and the output can be cleared");
  const auto bytes = static_cast<std::uint64_t>(output.bytes());
  // A fill cannot step over padding, which must keep its poison.
  if (output.layout.end() != output.layout.size() || bytes % 4 != 0) {
    throw Unsupported(
        fmt::format("{}: {} can be cleared only if it is dense, and whole 32-bit words",
                    buffer.place.text(), output.name));
  }
  return bytes;
}

std::vector<std::string> tensor_names(const Operation& operation) {
  std::vector<std::string> names = operation.shader_bindings();
  const auto add = [&](const std::string& name) {
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  };
  for (const Tensor& tensor : tensors_of(operation)) add(tensor.name);
  if (std::holds_alternative<GemmProblem>(operation.problem())) {
    for (const char* scales : {"scale_a", "scale_b"}) add(scales);
  }
  return names;
}

bool is_tensor_of_some_problem(std::string_view name) {
  constexpr auto others = std::to_array<std::string_view>({"y", "dx", "dw", "o", "result", "taps"});
  return std::ranges::count(others, name) > 0 ||
         std::ranges::any_of(operation_models(), [&](const OperationModel& model) {
           return std::ranges::count(model.inputs, name) > 0;
         });
}

}  // namespace onegpu::app
