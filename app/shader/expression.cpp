#include "shader/expression.hpp"

#include <fmt/format.h>
#include <mujs.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <new>
#include <regex>

#include "model/describe.hpp"
#include "model/text.hpp"
#include "ops/operation.hpp"

namespace onegpu::app {
namespace {

constexpr const char* functions = R"(
  var ceil = Math.ceil, floor = Math.floor, round = Math.round, abs = Math.abs, min = Math.min,
      max = Math.max, pow = Math.pow, sqrt = Math.sqrt, float = Number, uint64 = Number;
  function int(x) { return x < 0 ? ceil(x) : floor(x); }
  function log2(x) { var y = Math.log(x) / Math.LN2; return pow(2, round(y)) == x ? round(y) : y; }
)";
constexpr std::array built_in_names{"ceil", "floor", "round", "abs",        "min", "max",
                                    "pow",  "sqrt",  "float", "uint64",     "int", "log2",
                                    "true", "false", "dense", "no_epilogue"};

std::shared_ptr<js_State> new_engine() {
  js_State* engine = js_newstate(nullptr, nullptr, JS_STRICT);
  if (engine == nullptr) throw std::bad_alloc();
  js_dostring(engine, functions);
  return {engine, js_freestate};
}

/// Leaves the expression on the engine's stack, as a function.
void load(js_State* engine, const Word& expression) {
  // With no blocks and no indexing, and only known names, it can do nothing but compute.
  static const std::regex foreign(R"([^\w\s+\-*/%()<>=!&|^~?:.,"']|(^|[^<>=!])=($|[^=]))");
  const bool loads = !std::regex_search(expression.text, foreign) &&
                     js_ploadstring(engine, "", ("(" + expression.text + ")").c_str()) == 0;
  if (!loads) {
    fail(
        expression.place,
        fmt::format("{} is not an expression; write one as in C, such as ceil(n / 8) or k % 4 == 0",
                    in_quotes(expression.text)));
  }
}

std::optional<double> plain_number(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

bool has_real_literal(const std::string& text) {
  static const std::regex decimal_point(R"(\d\.|\.\d|\b\d+[eE]-\d)");
  return std::regex_search(text, decimal_point);
}

bool is_dense(const Problem& problem) {
  return std::ranges::all_of(tensors_of(*operation_of(problem)), [](const Tensor& tensor) {
    return tensor.layout.end() == tensor.layout.size();
  });
}

bool has_no_epilogue(const Case& the_case) {
  const OperationModel& model = model_of(the_case.problem);
  const Case plain{.problem = model.blank};
  for (const char* step : {"scales", "alpha", "beta", "bias", "residual", "activation"}) {
    for (const Field* row : fields_for(model, step)) {
      if (!row->same(the_case, plain)) return false;
    }
  }
  return true;
}

}  // namespace

std::vector<std::string> names_in(std::string_view expression) {
  // Quoted text and numbers are matched too, so that no name is found inside them.
  static const std::regex token(R"("[^"]*"|'[^']*'|\d\w*(?:\.\w*)?|([A-Za-z_]\w*))");
  std::vector<std::string> names;
  for (std::cregex_iterator match(expression.data(), expression.data() + expression.size(), token);
       match != std::cregex_iterator(); ++match) {
    if ((*match)[1].matched) names.push_back(match->str());
  }
  return names;
}

std::set<std::string, std::less<>> names_for(const OperationModel& operation) {
  std::set<std::string, std::less<>> names(built_in_names.begin(), built_in_names.end());
  for (const Field& row : operation.fields) {
    names.emplace(row.name);
    for (const std::string_view choice : row.choices) names.insert(canonical_word(choice));
    if (row.kind == FieldKind::activation) names.insert({"activation_first", "activation_second"});
  }
  if (std::holds_alternative<ConvProblem>(operation.blank))
    names.insert({"out_depth", "out_height", "out_width"});
  return names;
}

void check_syntax(const Word& expression) { load(new_engine().get(), expression); }

std::optional<std::string> argument_of(std::string_view function, std::string_view expression) {
  if (!expression.starts_with(function)) return std::nullopt;
  const std::string_view rest = trim(expression.substr(function.size()));
  if (!rest.starts_with('(')) return std::nullopt;
  std::size_t end = 1;
  for (int depth = 1; depth > 0; ++end) {
    if (end == rest.size()) return std::nullopt;
    depth += static_cast<int>(rest[end] == '(') - static_cast<int>(rest[end] == ')');
  }
  if (end != rest.size()) return std::nullopt;
  return std::string(trim(rest.substr(1, end - 2)));
}

Scope::Scope(const Problem& problem) : engine_(new_engine()) {
  const Case full{.problem = resolved(problem)};
  for (const Field& row : model_of(problem).fields) {
    for (const std::string_view choice : row.choices)
      set(canonical_word(choice), std::string(choice));
    // A size that is absent, such as the depth of an image, is 0.
    const std::vector<FieldValue> values = row.get(full);
    add_field(row, values.empty() ? FieldValue(std::uint64_t{0}) : values.front());
  }
  const auto add = [this](const std::string& name, const Value& value) {
    set(name, value);
    variables_.insert(name);
  };
  add("dense", is_dense(problem));
  add("no_epilogue", has_no_epilogue(full));
  if (const auto* conv = std::get_if<ConvProblem>(&problem)) {
    add("out_depth", static_cast<double>(output_depth(*conv)));
    add("out_height", static_cast<double>(output_size(*conv).height));
    add("out_width", static_cast<double>(output_size(*conv).width));
  }
}

void Scope::add_field(const Field& row, const FieldValue& value) {
  const std::string name(row.name);
  variables_.insert(name);
  if (const auto* whole = std::get_if<std::uint64_t>(&value)) {
    return set(name, static_cast<double>(*whole));
  }
  if (const auto* truth = std::get_if<bool>(&value)) return set(name, *truth);
  if (const auto* real = std::get_if<double>(&value)) {
    reals_.insert(name);
    return set(name, *real);
  }
  std::string choice = std::get<std::string>(value);
  if (row.kind == FieldKind::activation) {
    const Activation activation = parse_activation(choice);
    choice = choice.substr(0, choice.find(':'));
    for (const auto& [constant, number] : {std::pair{"activation_first", activation.first},
                                           std::pair{"activation_second", activation.second}}) {
      set(constant, static_cast<double>(number));
      variables_.insert(constant);
      reals_.insert(constant);
    }
  }
  set(name, choice);
  choice_numbers_[name] =
      static_cast<double>(std::ranges::find(row.choices, choice) - row.choices.begin());
}

void Scope::set(const std::string& name, const Value& value) {
  js_State* engine = engine_.get();
  if (const auto* truth = std::get_if<bool>(&value)) js_pushboolean(engine, *truth ? 1 : 0);
  if (const auto* number = std::get_if<double>(&value)) js_pushnumber(engine, *number);
  if (const auto* text = std::get_if<std::string>(&value)) js_pushstring(engine, text->c_str());
  js_defglobal(engine, name.c_str(), 0);
}

void Scope::define(const std::string& name, const std::string& text) {
  variables_.insert(name);
  const std::optional<double> number = plain_number(text);
  if (number && has_real_literal(text)) reals_.insert(name);
  if (number) return set(name, *number);
  if (text == "true" || text == "false") return set(name, text == "true");
  set(name, text);
}

std::string Scope::macro_text(const Word& value) const {
  const auto is_variable = [&](const std::string& name) { return variables_.contains(name); };
  if (std::ranges::none_of(names_in(value.text), is_variable)) return value.text;
  const Value result = evaluate(value);
  if (const auto* text = std::get_if<std::string>(&result)) return *text;
  const std::string digits = fmt::format("{}", number(value));
  return is_real(value) && digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

Value Scope::evaluate(const Word& expression) const {
  js_State* engine = engine_.get();
  load(engine, expression);
  js_pushundefined(engine);
  const bool threw = js_pcall(engine, 0) != 0;
  std::optional<Value> value;
  if (js_isboolean(engine, -1) != 0) value = js_toboolean(engine, -1) != 0;
  if (js_isnumber(engine, -1) != 0) value = js_tonumber(engine, -1);
  if (js_isstring(engine, -1) != 0) value = std::string(js_tostring(engine, -1));
  const std::string cause = threw ? js_trystring(engine, -1, "") : "it has no value";
  js_pop(engine, 1);
  if (threw || !value) {
    fail(expression.place, fmt::format("{}: {}", in_quotes(expression.text), cause));
  }
  return *value;
}

double Scope::number(const Word& expression) const {
  if (const auto choice = choice_numbers_.find(expression.text); choice != choice_numbers_.end()) {
    return choice->second;
  }
  const Value value = evaluate(expression);
  if (const auto* truth = std::get_if<bool>(&value)) return *truth ? 1 : 0;
  const auto* number = std::get_if<double>(&value);
  if (number == nullptr || std::isnan(*number)) {
    fail(expression.place, in_quotes(expression.text) + " is not a number");
  }
  return *number;
}

std::uint64_t Scope::count(const Word& expression) const {
  const double value = number(expression);
  if (value < 0 || value > 0x1p53 || value != std::floor(value)) {
    fail(expression.place,
         fmt::format("{} is {}, but must be a whole number from 0 up{}", in_quotes(expression.text),
                     value, value > 0 && std::isfinite(value) ? "; use ceil() or floor()" : ""));
  }
  return static_cast<std::uint64_t>(value);
}

bool Scope::is_real(const Word& expression) const {
  if (!std::holds_alternative<double>(evaluate(expression))) return false;
  for (const char* rounding : {"int", "ceil", "floor", "round"}) {
    if (argument_of(rounding, expression.text)) return false;
  }
  const auto is_real_name = [&](const auto& name) {
    return name == "float" || reals_.contains(name);
  };
  return has_real_literal(expression.text) ||
         std::ranges::any_of(names_in(expression.text), is_real_name);
}

}  // namespace onegpu::app
