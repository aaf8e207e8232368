#include "report/narrowing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <string_view>

#include "model/text.hpp"
#include "report/text.hpp"

namespace onegpu::app {
namespace {

/// Columns are left out only where text would have to be wrapped to less than this.
constexpr std::size_t readable_width = 26;
constexpr std::size_t narrowest_text = 12;

/// What a column takes with no cell wrapped, and with no word broken.
struct WidthRange {
  std::size_t natural = 0, least = 0;
};

std::vector<WidthRange> width_ranges(const Table& table) {
  std::vector<WidthRange> ranges(table.columns.size());
  const auto include = [&](const std::vector<Cell>& row) {
    for (std::size_t i = 0; i < ranges.size(); ++i) {
      const std::string& text = row[i].text;
      const std::size_t width = display_width(text);
      const bool is_figure = table.columns[i].align == Align::right;
      const bool is_word = text.find_first_of(" /") == std::string::npos;
      ranges[i].natural = std::max(ranges[i].natural, width);
      const std::size_t least =
          is_figure ? width : std::min(width, is_word ? readable_width : narrowest_text);
      ranges[i].least = std::max(ranges[i].least, least);
    }
  };
  include(titles_of(table));
  for (const std::vector<Cell>& row : table.rows) include(row);
  return ranges;
}

/// With text wrapped to `most` where it can be.
std::vector<std::size_t> widths_within(std::size_t most, const std::vector<WidthRange>& ranges) {
  std::vector<std::size_t> widths;
  for (const auto [natural, least] : ranges) widths.push_back(std::clamp(most, least, natural));
  return widths;
}

std::size_t line_width(const std::vector<std::size_t>& widths) {
  if (widths.empty()) return 0;
  return std::accumulate(widths.begin(), widths.end(), column_gap * (widths.size() - 1));
}

bool has_tone(const Table& table, std::size_t column) {
  return std::ranges::any_of(table.rows,
                             [&](auto& row) { return row[column].tone != Tone::plain; });
}

/// Takes the parts that every id has out of the column, and returns them.
std::string lift_shared_parts(Table& table, std::size_t column) {
  const std::string first = table.rows.front()[column].text;
  std::vector<std::string_view> shared = split(first, '/');
  for (const std::vector<Cell>& row : table.rows) {
    const std::vector<std::string_view> parts = split(row[column].text, '/');
    std::erase_if(shared, [&](auto part) { return std::ranges::count(parts, part) == 0; });
  }
  for (std::vector<Cell>& row : table.rows) {
    std::vector<std::string_view> parts = split(row[column].text, '/');
    std::erase_if(parts, [&](auto part) { return std::ranges::count(shared, part) > 0; });
    row[column].text = fmt::format("{}", fmt::join(parts, "/"));
  }
  return fmt::format("{}", fmt::join(shared, "/"));
}

/// Empties a column whose cells are all alike, and returns that text. Essential ones stay in view.
std::string lift_shared_value(Table& table, std::size_t column) {
  std::string first = table.rows.front()[column].text;
  const auto differs = [&](const std::vector<Cell>& row) { return row[column].text != first; };
  const bool lone_figure = table.rows.size() == 1 && table.columns[column].align == Align::right;
  if (table.columns[column].importance == Importance::essential || lone_figure ||
      has_tone(table, column) || std::ranges::any_of(table.rows, differs)) {
    return {};
  }
  for (std::vector<Cell>& row : table.rows) row[column].text.clear();
  return first;
}

/// As in "case gemm/k=64/fast; check full".
std::string lift_shared(Table& table) {
  std::vector<std::string> shared;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const std::string text = table.columns[i].align == Align::by_parts
                                 ? lift_shared_parts(table, i)
                                 : lift_shared_value(table, i);
    if (!text.empty()) shared.push_back(table.columns[i].title + ' ' + text);
  }
  table = without_empty_columns(std::move(table));
  return fmt::format("{}", fmt::join(shared, "; "));
}

/// Among equals, the one furthest to the right.
std::optional<std::size_t> least_important(const Table& table) {
  for (const Importance importance : {Importance::low, Importance::high}) {
    for (std::size_t i = table.columns.size(); i-- > 0;) {
      if (table.columns[i].importance == importance && !has_tone(table, i)) return i;
    }
  }
  return {};
}

/// Returns the titles of the columns that had to go.
std::vector<std::string> drop_columns(Table& table, std::size_t width) {
  std::vector<std::string> titles;
  while (line_width(widths_within(readable_width, width_ranges(table))) > width) {
    const std::optional<std::size_t> column = least_important(table);
    if (!column) break;
    titles.insert(titles.begin(), table.columns[*column].title);
    erase_column(table, *column);
  }
  return titles;
}

}  // namespace

FittedTable fit_table(Table table, std::size_t width) {
  table = without_empty_columns(std::move(table));
  std::vector<std::size_t> widths = widths_within(Terminal().width, width_ranges(table));
  if (line_width(widths) <= width) return {{}, std::move(table), std::move(widths)};

  std::vector<std::string> captions;
  if (const std::string shared = lift_shared(table); !shared.empty()) {
    captions.push_back("In every row: " + shared);
  }
  if (const std::vector<std::string> dropped = drop_columns(table, width); !dropped.empty()) {
    captions.push_back(
        fmt::format("Left out to fit (a pipe gets all): {}", fmt::join(dropped, ", ")));
  }
  const std::vector<WidthRange> ranges = width_ranges(table);
  std::size_t most = width;
  while (most > 0 && line_width(widths_within(most, ranges)) > width) --most;
  widths = widths_within(most, ranges);
  return {std::move(captions), std::move(table), std::move(widths)};
}

}  // namespace onegpu::app
