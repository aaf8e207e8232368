#include "planning/parts.hpp"

#include "planning/packing.hpp"

namespace onegpu::planning {
namespace {

std::uint64_t bytes_to_row(const View& view, std::uint64_t row) {
  if (view.layout == CHUNK_PLANES) return row * chunk_bytes;
  const bool rows_lie_apart = view.layout == ALONG_K || view.layout == FRAGMENTS;
  return step_bytes(view, rows_lie_apart ? row * view.ld : row);
}

View rows_of(View view, std::uint64_t first, std::uint64_t count) {
  if (count == view.rows) return view;
  view.address.offset += bytes_to_row(view, first);
  view.rows = count;
  // A step that is never taken may be too long for a shader's argument.
  if (view.layout == ALONG_K && count == 1 && !is_block(view.type)) view.ld = view.k;
  return view.layout == ALONG_K || view.layout == ALONG_ROWS ? stored(view) : view;
}

}  // namespace

std::uint64_t step_bytes(const View& view, std::uint64_t step) {
  return is_block(view.type) ? step : bytes_of(view.type, step);
}

bool has_parts(const Product& product) {
  return product.a.layout <= FRAGMENTS && product.b.layout <= FRAGMENTS && !product.windows &&
         !product.epilogue.residual && !product.c.images && product.epilogue.bias_for != PER_ROW;
}

Product part_of(Product product, std::uint64_t row, std::uint64_t rows, std::uint64_t column,
                std::uint64_t columns) {
  product.a = rows_of(product.a, row, rows);
  product.b = rows_of(product.b, column, columns);
  Output& c = product.c;
  c.address.offset += bytes_of(c.type, row * c.ld + column);
  c.aligned = c.aligned && (column | columns) % 4 == 0;
  if (rows == 1) c.ld = columns;
  Epilogue& epilogue = product.epilogue;
  epilogue.bias.offset += bytes_of(c.type, column);
  if (epilogue.scaling != UNSCALED) {
    const std::uint64_t entry_bytes = epilogue.scaling == FACTORS ? sizeof(float) : range_bytes;
    epilogue.row_scaling.offset += row * entry_bytes;
    epilogue.column_scaling.offset += column * entry_bytes;
  }
  return product;
}

}  // namespace onegpu::planning
