#include "import/rocblas/result_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "import/rocblas/flags.hpp"
#include "import/rocblas/gemm.hpp"
#include "import/words.hpp"
#include "model/text.hpp"

namespace onegpu::app {
namespace {

using Cells = std::vector<std::string_view>;

/// The programs write commas, and a spreadsheet may save the table with another mark.
Cells cells_of(std::string_view line) {
  const std::size_t mark = line.find_first_of(",;\t");
  Cells cells = split(line, mark == std::string_view::npos ? ',' : line[mark]);
  for (std::string_view& cell : cells) {
    if (cell.size() >= 2 && cell.starts_with('"')) cell = trim(cell.substr(1, cell.size() - 2));
  }
  return cells;
}

bool is_speed(std::string_view column) { return column.ends_with("-gflops"); }

/// Those before the measurements. hipblaslt-bench numbers its tables, as in "[0]:transA".
Cells problem_columns(std::string_view header) {
  Cells columns = cells_of(header);
  columns.erase(std::ranges::find_if(columns, is_speed), columns.end());
  if (!columns.empty()) columns[0].remove_prefix(columns[0].find_last_of("]: ") + 1);
  return columns;
}

BlasDialect dialect_of(std::string_view header, const ToolFlags& flags) {
  if (header.find("hipblaslt") != std::string_view::npos) return hipblaslt_dialect;
  if (flags.has("function")) {
    const std::string function = flags.word("function", "").text;
    return {.type = "f32", .batching = batching_of(function, function)};
  }
  if (!flags.has("transA") || !flags.has("transB") || !flags.has("sizem") || !flags.has("sizek")) {
    throw CannotRun("the table is of another function than GEMM");
  }
  return {.type = "f32",
          .batching = flags.has("stride_a") ? Batching::strided : Batching::separate};
}

/// The call's text is the header, and on the next line the row's problem.
void read_result_row(const LoggedCall& call, Loader& loader) {
  const std::string_view text = call.text;
  const std::string_view header = text.substr(0, text.find('\n'));
  const std::string_view problem = text.substr(header.size() + 1);
  ImportedRow row(call.op, problem, call.place);
  row.add_to(loader, [&] {
    const Cells columns = problem_columns(header);
    const Cells cells = split(problem, ',');
    if (cells.size() != columns.size()) {
      fail(call.place, fmt::format("the row has {} cells for the {} columns of its problem",
                                   cells.size(), columns.size()));
    }
    ToolFlags flags(call.place);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (columns[i].empty() || cells[i].empty()) continue;
      set_blas_key({std::string(columns[i]), call.place}, {std::string(cells[i]), call.place},
                   flags);
    }
    // Older tables give the output's type alone.
    if (flags.has("d_type")) flags.set_default("precision", flags.word("d_type", ""));
    const BlasDialect dialect = dialect_of(header, flags);
    if (!flags.has("a_type") && !flags.has("precision")) {
      row.note(fmt::format("the table names no type, so it is {}", dialect.type));
    }
    translate_blas_gemm(flags, dialect, row);
  });
}

/// Whether the command has the row's m, n and k, or leaves them at their default.
bool has_sizes_of(std::string_view command, const Cells& columns, const Cells& cells) {
  const std::vector<Word> words = words_of(command, {});
  for (std::size_t i = 0; i < std::min(columns.size(), cells.size()); ++i) {
    if (columns[i] != "m" && columns[i] != "n" && columns[i] != "k") continue;
    if (cells[i] != "128" && std::ranges::count(words, cells[i], &Word::text) == 0) return false;
  }
  return !words.empty();
}

}  // namespace

bool is_result_header(std::string_view line) {
  const std::size_t speed =
      std::min({line.find("-Gflops"), line.find("-gflops"), line.find("-GFLOPS")});
  if (speed == std::string_view::npos) return false;
  const std::string before = lower_case(line.substr(0, speed));
  return (before.ends_with("rocblas") || before.ends_with("hipblaslt")) &&
         before.find_first_of(",;\t") != std::string::npos;
}

std::optional<LoggedCall> ResultTables::row_in(std::string_view line, const Place& place) {
  constexpr std::size_t longest_header = 8192;
  if (line.size() <= longest_header && is_result_header(line)) {
    header_ = lower_case(line);
    std::erase(header_, '\n');
    return std::nullopt;
  }
  if (header_.empty() || line.size() > longest_header) return std::nullopt;
  const Cells columns = problem_columns(header_);
  Cells cells = cells_of(line);
  const auto is_number = [](std::string_view cell) {
    if (cell.ends_with(".0")) cell.remove_suffix(2);  // As pandas may save a whole number.
    return !cell.empty() && std::ranges::all_of(cell, is_digit);
  };
  if (cells.size() < 2 || std::ranges::none_of(cells, is_number)) return std::nullopt;
  if (has_sizes_of(last_command_, columns, cells)) return std::nullopt;
  // A row that ends before its measurements may end in the middle of a number.
  cells.resize(cells.size() > columns.size() ? columns.size() : cells.size() - 1);
  return LoggedCall{read_result_row, "gemm", fmt::format("{}\n{}", header_, fmt::join(cells, ",")),
                    place};
}

void ResultTables::follow(const LoggedCall& call) {
  if (call.op == "gemm" && call.text.find("-bench") != std::string::npos) last_command_ = call.text;
}

}  // namespace onegpu::app
