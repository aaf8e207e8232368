#include "import/table/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "import/table/csv_rows.hpp"
#include "import/table/header.hpp"
#include "import/types.hpp"
#include "model/text.hpp"
#include "suite/earlier_report.hpp"
#include "suite/sweep.hpp"

namespace onegpu::app {
namespace {

std::string row_text(std::span<const Word> cells) {
  std::string text;
  for (const Word& cell : cells) text.append(&cell == cells.data() ? "" : ",").append(cell.text);
  return text;
}

/// Takes the types that we lack out of the settings, and returns them.
std::vector<Word> take_lacking_types(Settings& settings) {
  std::vector<Word> lacking;
  for (Setting& setting : settings) {
    if (!setting.key.starts_with("dtype")) continue;
    const auto is_lacking = [](const Word& type) { return is_type_we_lack(type.text); };
    std::ranges::copy_if(setting.values, std::back_inserter(lacking), is_lacking);
    std::erase_if(setting.values, is_lacking);
  }
  return lacking;
}

class TableReader {
 public:
  TableReader(char delimiter, Loader& loader) : delimiter_(delimiter), loader_(&loader) {}

  void take(std::span<const Word> cells) {
    if (header_.empty()) {
      header_.assign(cells.begin(), cells.end());
      columns_ = columns_of(header_);
    } else if (!std::ranges::equal(cells, header_, {}, &Word::text, &Word::text)) {
      read_row(cells);  // The header comes again where files were joined.
    }
  }

  /// Spreadsheets do not quote a name such as "#1 qkv", and people strike out a row with a #.
  bool is_comment(std::string_view line, const Place& place) {
    const std::vector<std::string_view> cells = split(line, delimiter_);
    const auto is_number = [](std::string_view cell) {
      return !cell.empty() && cell.find_first_not_of("0123456789.:+*\"") == std::string_view::npos;
    };
    if (!starts_with_free_text() || std::ranges::none_of(cells, is_number)) return true;
    if (is_digit(line[1])) return false;
    if (line[1] != ' ' && !std::exchange(has_warned_, true)) {
      loader_->warn(place, fmt::format("{} is skipped as a comment. If it is a row, put that cell "
                                       "in quotes; if not, put a space after the #",
                                       in_quotes(cells.front())));
    }
    return true;
  }

 private:
  [[nodiscard]] bool starts_with_free_text() const {
    if (header_.empty()) return false;
    const std::vector<std::string>& keys = columns_.keys.front();
    if (keys.empty()) return !header_.front().text.empty();  // Remarks, but not rows' numbers.
    const auto rows = fields_for(keys.front());
    return !rows.empty() && rows[0]->label && rows[0]->kind == FieldKind::text;
  }

  /// The sums under a spreadsheet's columns would make one more problem.
  static void refuse_totals(const Word& cell) {
    const std::string word = canonical_word(cell.text);
    if (word == "total" || word == "totals" || word == "grand_total" || word == "subtotal") {
      fail(cell.place,
           "this looks like a row of totals: start it with # and a space, or give it another name");
    }
  }

  void read_row(std::span<const Word> cells) const {
    const Place place{cells[0].place.source, cells[0].place.line};
    if (columns_.is_report) return read_reported_case(settings_of(cells), place, *loader_);
    if (columns_.foreign == nullptr) return read_own_row(cells, place);
    ImportedRow row(columns_.foreign->op, row_text(cells), place);
    row.add_to(*loader_, [&] {
      for (const Setting& setting : settings_of(cells)) row.set(setting);
    });
  }

  /// A mistake in it refuses the file, but a type that we lack is none.
  void read_own_row(std::span<const Word> cells, const Place& place) const {
    Settings settings = settings_of(cells);
    const std::vector<Word> lacking = take_lacking_types(settings);
    const auto has_no_value = [](const Setting& setting) { return setting.values.empty(); };
    if (lacking.empty() || std::ranges::none_of(settings, has_no_value))
      loader_->add(settings, place);
    if (lacking.empty()) return;
    const std::string_view op = model_for({.own = &settings}, place).name;
    const std::string reason = fmt::format("type {} is not supported", lacking[0].text);
    loader_->refuse(refusal_at(lacking[0].place, op, row_text(cells), reason), settings, place);
  }

  [[nodiscard]] Settings settings_of(std::span<const Word> cells) const {
    if (!columns_.is_report) refuse_totals(cells[0]);
    Settings settings;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const Word& cell = cells[column];
      if (cell.text.empty() || (column >= header_.size() && cell.text.starts_with('#'))) continue;
      if (column >= header_.size() || columns_.keys[column] == std::vector<std::string>{""}) {
        fail(cell.place, fmt::format("{} is in column {}, which has no name in the header",
                                     in_quotes(cell.text), column + 1));
      }
      for (const std::string& key : columns_.keys[column]) {
        settings.push_back({key, cell.place, values_of(key, cell)});
      }
    }
    return settings;
  }

  [[nodiscard]] std::vector<Word> values_of(std::string_view key, Word cell) const {
    // Our reports put an apostrophe before text that a spreadsheet would run as a formula.
    if (columns_.is_report && cell.text.starts_with('\'') && cell.text.find_first_of("=+-@") == 1) {
      cell.text.erase(0, 1);
    }
    if (cell.text.find_first_of(",#") == std::string::npos) return {cell};
    const auto rows = fields_for(key);
    if (rows.empty() || (rows[0]->kind == FieldKind::text && rows[0]->many == Many::refused) ||
        rows[0]->kind == FieldKind::path) {
      return {cell};
    }
    if (rows[0]->many != Many::collect) {
      cell.text = std::string(trim(std::string_view(cell.text).substr(0, cell.text.find(" #"))));
    }
    if (rows[0]->kind == FieldKind::integer || rows[0]->kind == FieldKind::real ||
        rows[0]->kind == FieldKind::activation || key == "threshold") {
      return {with_decimal_point(std::move(cell))};
    }
    std::vector<Word> values;
    for (const std::string_view item : split(cell.text, ',')) {
      values.push_back({std::string(item), cell.place});
    }
    return values;
  }

  /// Where semicolons part the cells, the comma is the decimal mark. 1,024 stays in doubt.
  [[nodiscard]] Word with_decimal_point(Word cell) const {
    const std::size_t comma = cell.text.find(',');
    const bool like_thousands = cell.text.size() - comma == 4 && comma <= 3 && cell.text[0] != '0';
    if (delimiter_ == ';' && comma != std::string::npos && !like_thousands) {
      std::ranges::replace(cell.text, ',', '.');
    }
    return cell;
  }

  char delimiter_;
  Loader* loader_;
  std::vector<Word> header_;
  TableColumns columns_;
  bool has_warned_ = false;
};

}  // namespace

void read_table(InputFile& file, Loader& loader) {
  const Source& source = loader.whole_text(file);
  const auto header = find_header(source);
  if (!header) {
    fail({&source},
         "no line near the top names the columns, as in 'm,n,k' or 'op,batch,height,...'");
  }
  // Counted first, so that a table that is too long is refused before its cases are made.
  std::size_t rows = 0;
  for_each_line(source, [&](std::string_view line, const Place& place) {
    if (line.find_first_not_of(",;|\t \"") != std::string_view::npos &&
        place.line > header->place.line) {
      loader.check_room(++rows, place);
    }
    return true;
  });
  TableReader reader(header->delimiter, loader);
  for_each_row(
      header->offset, header->place, header->delimiter,
      [&](std::string_view line, const Place& at) { return reader.is_comment(line, at); },
      [&](std::span<const Word> cells) { reader.take(cells); });
}

}  // namespace onegpu::app
