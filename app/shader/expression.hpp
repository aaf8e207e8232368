// The expressions of a manifest. They are JavaScript's, which for arithmetic are C's with a real
// division, and MuJS evaluates them.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "model/operation.hpp"
#include "suite/source.hpp"

struct js_State;

namespace onegpu::app {

using Value = std::variant<bool, double, std::string>;

/// The names that the expression uses, of values and of functions.
std::vector<std::string> names_in(std::string_view expression);

/// The names that every expression about this operation may use.
std::set<std::string, std::less<>> names_for(const OperationModel& operation);

/// Throws InputError, at the expression's place, unless it is well formed.
void check_syntax(const Word& expression);

/// The text between the brackets, if all of the expression is one call of the function.
std::optional<std::string> argument_of(std::string_view function, std::string_view expression);

/// A problem's fields and a shader's parameters. Each method throws InputError at the expression's
/// place.
class Scope {
 public:
  explicit Scope(const Problem& problem);

  /// Gives the parameter the value that this text has as a macro.
  void define(const std::string& name, const std::string& text);

  /// An expression over fields or parameters becomes its value. All other text stays as it is.
  [[nodiscard]] std::string macro_text(const Word& value) const;

  [[nodiscard]] Value evaluate(const Word& expression) const;
  /// A truth is 0 or 1, and a choice, such as the activation, its place in the list of choices.
  [[nodiscard]] double number(const Word& expression) const;
  /// A whole number from 0 up.
  [[nodiscard]] std::uint64_t count(const Word& expression) const;
  /// Whether C would give it a floating-point type.
  [[nodiscard]] bool is_real(const Word& expression) const;

 private:
  void set(const std::string& name, const Value& value);
  void add_field(const Field& row, const FieldValue& value);

  std::shared_ptr<js_State> engine_;
  std::set<std::string, std::less<>> variables_, reals_;
  std::map<std::string, double, std::less<>> choice_numbers_;
};

}  // namespace onegpu::app
