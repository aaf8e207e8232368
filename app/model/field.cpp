#include "model/field.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace onegpu::app {

std::uint64_t detail::parse_integer_within(std::string_view text, std::uint64_t low,
                                           std::uint64_t high) {
  const std::uint64_t value = parse_integer(text);
  if (value < low)
    throw InputError(fmt::format("{} is too small: it must be at least {}", value, low));
  if (value > high)
    throw InputError(fmt::format("{} overflows: it must be at most {}", value, high));
  return value;
}

Field path_field(std::string_view name, std::string Case::*member, std::string_view help,
                 std::string_view value_name) {
  Field row = field(name, member, help, single_value);
  row.kind = FieldKind::path;
  row.value_name = value_name;
  return row;
}

std::string shorthand_help(std::span<const Field* const> rows) {
  std::vector<std::string_view> names;
  std::vector<std::string_view> further;
  for (const Field* row : rows) (row->needs.empty() ? names : further).push_back(row->name);
  std::string help = fmt::format("Sets {}", fmt::join(names, ", "));
  if (further.empty()) return help;
  return fmt::format("{}, and with {} also {}", help, rows.back()->needs, fmt::join(further, ", "));
}

std::string flag_name(std::string_view key) {
  std::string flag = std::string("--").append(key);
  std::ranges::replace(flag, '_', '-');
  return flag;
}

}  // namespace onegpu::app
