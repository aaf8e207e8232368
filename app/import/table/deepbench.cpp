#include "import/table/deepbench.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "model/text.hpp"

namespace onegpu::app {
namespace {

// Its GEMM is column-major: on the same memory, the two operands change places.
constexpr auto gemm_columns = std::to_array<Renaming>(
    {{"set", "name"}, {"m", "n"}, {"n", "m"}, {"k", "k"}, {"a_t", "trans_b"}, {"b_t", "trans_a"}});

constexpr auto conv_columns = std::to_array<Renaming>({
    {"set", "name"},
    {"w", "width"},
    {"h", "height"},
    {"c", "in_channels"},
    {"n", "batch"},
    {"k", "out_channels"},
    {"filter_w", "kernel_w"},
    {"filter_h", "kernel_h"},
    {"pad_w", "pad_left", "pad_right"},
    {"pad_h", "pad_top", "pad_bottom"},
});

constexpr ForeignTable gemm_table{"gemm", gemm_columns};
constexpr ForeignTable conv_table{"conv", conv_columns};

}  // namespace

bool is_deepbench_column(std::string_view canonical_name) {
  return std::ranges::count(gemm_columns, canonical_name, &Renaming::column) > 0 ||
         std::ranges::count(conv_columns, canonical_name, &Renaming::column) > 0;
}

const ForeignTable* deepbench_table(std::span<const Word> header) {
  for (const Word& cell : header) {
    const std::string name = canonical_word(cell.text);
    if (name == "a_t" || name == "b_t") return &gemm_table;
    if (name == "filter_w" || name == "filter_h") return &conv_table;
  }
  return nullptr;
}

}  // namespace onegpu::app
