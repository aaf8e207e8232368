// Finding a table's header under its title, and what its columns mean.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "import/table/deepbench.hpp"
#include "suite/source.hpp"

namespace onegpu::app {

struct HeaderLine {
  std::size_t offset = 0;  ///< In the source's text.
  Place place;
  char delimiter = ',';
};

/// The line near the top that names the most columns that we know.
std::optional<HeaderLine> find_header(const Source& source);

struct TableColumns {
  /// The keys that each column sets; none for a column that is not read.
  std::vector<std::vector<std::string>> keys;
  bool is_report = false;
  const ForeignTable* foreign = nullptr;  ///< Null where the columns are our own.
};

/// Throws InputError for a column that is unknown or there twice.
TableColumns columns_of(std::span<const Word> header);

}  // namespace onegpu::app
