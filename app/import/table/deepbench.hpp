// The columns of DeepBench's two tables.
#pragma once

#include <span>
#include <string_view>

#include "suite/source.hpp"

namespace onegpu::app {

/// A column of another tool's table, and the fields of ours that it sets.
struct Renaming {
  std::string_view column;
  std::string_view key, second_key;
};

struct ForeignTable {
  std::string_view op;
  std::span<const Renaming> renamings;
};

bool is_deepbench_column(std::string_view canonical_name);

/// Null unless the header is one of DeepBench's.
const ForeignTable* deepbench_table(std::span<const Word> header);

}  // namespace onegpu::app
