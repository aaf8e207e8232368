#include "import/table/header.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/operation.hpp"
#include "model/text.hpp"

namespace onegpu::app {
namespace {

constexpr std::size_t lines_searched = 200;
constexpr std::size_t longest_header = 8192;

bool is_known(std::string_view column) {
  return column == "op" || !fields_for(column).empty() || is_deepbench_column(column);
}

/// 0 unless the line could be a header.
std::size_t known_columns(std::string_view line, char delimiter) {
  const auto cells = split(line, delimiter);
  const auto known = static_cast<std::size_t>(std::ranges::count_if(cells, [](auto cell) {
    if (cell.size() >= 2 && cell.starts_with('"')) cell = cell.substr(1, cell.size() - 2);
    return is_known(canonical_word(cell));
  }));
  return known >= std::min<std::size_t>(2, cells.size()) ? known : 0;
}

/// NumPy's savetxt writes the header as a comment, so `commented` looks among those.
std::optional<HeaderLine> search(const Source& source, bool commented) {
  const std::string_view text = source.text;
  std::optional<HeaderLine> best;
  std::size_t best_score = 0;
  std::size_t searched = 0;
  Place place{&source};
  for (std::size_t start = 0; start < text.size() && searched < lines_searched; ++place.line) {
    std::string_view line = text.substr(start, text.find('\n', start) - start);
    const std::size_t next = start + line.size() + 1;
    const std::size_t skipped = commented && line.starts_with('#') ? 1 : 0;
    line.remove_prefix(skipped);
    if (!trim(line).empty() && !trim(line).starts_with('#') && line.size() <= longest_header) {
      ++searched;
      const std::size_t score_before = best_score;
      for (const char delimiter : {',', ';', '\t', '|'}) {
        const std::size_t score = known_columns(line, delimiter);
        if (score <= best_score) continue;
        best = {start + skipped, place.moved_by(skipped), delimiter};
        best_score = score;
      }
      if (best && best_score == score_before) break;  // The rows have begun.
    }
    start = next;
  }
  return best;
}

bool is_remark(std::string_view name, std::size_t position) {
  const bool row_number = position == 0 && (name.empty() || name.starts_with("unnamed:"));
  return row_number || name.starts_with('#') || name == "notes" || name == "comment" ||
         name == "comments" || name == "remark" || name == "remarks" || name == "description";
}

std::vector<std::string> keys_of_column(const Word& cell, std::span<const Renaming> renamings) {
  const std::string name = canonical_word(cell.text);
  const auto renaming = std::ranges::find(renamings, name, &Renaming::column);
  if (renaming != renamings.end()) {
    std::vector<std::string> keys{std::string(renaming->key), std::string(renaming->second_key)};
    std::erase(keys, "");
    return keys;
  }
  if (name.empty() || name == "op" || !fields_for(name).empty()) return {name};
  auto valid = keys_of_all_operations();
  valid.emplace_back("op");
  for (const Renaming& other : renamings) valid.push_back(other.column);
  fail(cell.place, unknown_word("column", cell.text, valid) +
                       " (a column whose name starts with # is not read)");
}

}  // namespace

std::optional<HeaderLine> find_header(const Source& source) {
  const auto header = search(source, false);
  return header ? header : search(source, true);
}

TableColumns columns_of(std::span<const Word> header) {
  const auto has = [&](std::string_view name) {
    return std::ranges::any_of(header,
                               [&](const Word& c) { return canonical_word(c.text) == name; });
  };
  TableColumns columns{.is_report = has("id") && has("status"), .foreign = deepbench_table(header)};
  std::span<const Renaming> renamings;
  if (columns.foreign != nullptr) renamings = columns.foreign->renamings;
  std::vector<std::string> taken;
  for (const Word& cell : header) {
    const std::string name = canonical_word(cell.text);
    auto& keys = columns.keys.emplace_back();
    if (is_remark(name, columns.keys.size() - 1)) continue;
    keys = columns.is_report ? std::vector{name} : keys_of_column(cell, renamings);
    for (const std::string& key : keys) {
      if (!key.empty() && std::ranges::count(taken, key) > 0) {
        fail(cell.place, fmt::format("duplicate column {}", in_quotes(cell.text)));
      }
      taken.push_back(key);
    }
  }
  return columns;
}

}  // namespace onegpu::app
