#include "planning/pieces.hpp"

#include <algorithm>
#include <limits>

#include "onegpu/detail/rounding.hpp"
#include "planning/packing.hpp"
#include "planning/parts.hpp"

namespace onegpu::planning {
namespace {

/// Pieces start on multiples of this if they can, so that they have whole tiles and stay aligned.
constexpr std::uint64_t usual_step = 256;
/// An operand that must be copied is taken in pieces of this share of the limit, to spare scratch.
constexpr std::uint64_t copies_in_limit = 8;

/// Lines at a steady distance, in bytes.
struct Lines {
  std::uint64_t count, length, pitch;

  [[nodiscard]] std::uint64_t span() const { return (count - 1) * pitch + length; }
  /// How many of them span no more than `limit`, if one does.
  [[nodiscard]] std::uint64_t most_within(std::uint64_t limit) const {
    return span() <= limit ? count : (limit - length) / pitch + 1;
  }
};

Lines lines_of(const View& view) {
  const std::uint64_t pitch = step_bytes(view, view.ld);
  if (view.k == 0) return {1, 0, pitch};
  if (view.layout == k_contiguous) return {view.rows, bytes_of(view.type, view.k), pitch};
  return {view.k, bytes_of(view.type, view.rows), pitch};
}

Lines lines_of(const Output& c, std::uint64_t m, std::uint64_t n) {
  return {m, bytes_of(c.type, n), bytes_of(c.type, c.ld)};
}

/// Where each term has a line of its own, fewer rows hardly span less.
bool needs_copy(const View& view, std::uint64_t limit) {
  return view.layout != k_contiguous && lines_of(view).span() > limit;
}

std::uint64_t most_rows(const View& view, std::uint64_t limit) {
  if (lines_of(view).span() <= limit) return view.rows;
  const bool copied = needs_copy(view, limit);
  const std::uint64_t row_bytes = bytes_of(view.type, view.k);
  require_within("the size of k terms, in bytes,", row_bytes, limit / (copied ? chunk_bytes : 1));
  if (!copied) return lines_of(view).most_within(limit);
  return std::max<std::uint64_t>(limit / copies_in_limit / row_bytes, 1);
}

Product matrix_of(Product product, std::uint64_t index) {
  product.batch = 1;
  for (View* view : {&product.a, &product.b}) {
    view->address.offset += step_bytes(*view, index * view->stride);
    view->matrices = 1;
    view->stride = 0;
    *view = stored(*view);
  }
  product.c.address.offset += bytes_of(product.c.type, index * product.c.stride);
  product.c.stride = 0;
  return product;
}

/// The operand where a dispatch can index it: where it lies, or else copied into the scratch.
View within_reach(Draft& draft, const View& source) {
  if (!needs_copy(source, draft.device().max_matrix_bytes)) return source;
  if (!draft.device().storage_16bit) {
    throw Unsupported("so large a matrix must be copied in pieces, which needs 16-bit storage");
  }
  View target = source;
  target.constant = false;
  target.ld = round_up(source.rows, chunk_of(source.type));
  target.stride = source.matrices > 1 ? target.ld * source.k : 0;
  target.address = allocate_for(draft, target, bytes_of(source.type, target.ld * source.k));
  const std::uint64_t chunks = target.ld / chunk_of(source.type) * source.k;
  draft.add({make_dispatch("packing/lines", divide_up(chunks, packing_threads) * source.matrices,
                           draft.execution(packing_threads), packing_interface(source, target)),
             draft.cost().streaming(2 * source.bytes())});
  return stored(target);
}

/// Calls `add` for ranges of at most `most` of the rows or columns, about equally long.
void add_ranges(Draft& draft, std::uint64_t total, std::uint64_t most,
                const std::function<void(Draft&, std::uint64_t, std::uint64_t)>& add) {
  const std::uint64_t step = most >= std::min(total, usual_step) ? usual_step : 1;
  if (most < total) most = round_up(divide_up(total, divide_up(total, most / step * step)), step);
  draft.add_in_pieces(total, most, step, add);
}

void add_blocks(Draft& draft, const Product& product,
                const std::function<void(Draft&, const Product&)>& add) {
  const std::uint64_t limit = draft.device().max_matrix_bytes;
  const std::uint64_t columns =
      std::min(most_rows(product.b, limit), limit / size_of(product.c.type));
  const std::uint64_t rows = std::min(most_rows(product.a, limit),
                                      lines_of(product.c, product.m(), columns).most_within(limit));
  add_ranges(draft, product.m(), rows, [&](Draft& band, std::uint64_t row, std::uint64_t height) {
    add_ranges(band, product.n(), columns,
               [&](Draft& piece, std::uint64_t column, std::uint64_t width) {
                 Product part = part_of(product, row, height, column, width);
                 part.a = within_reach(piece, part.a);
                 part.b = within_reach(piece, part.b);
                 add(piece, part);
               });
  });
}

}  // namespace

void add_pieces(Draft& draft, const Product& product,
                const std::function<void(Draft&, const Product&)>& add) {
  const std::uint64_t span = std::max({lines_of(product.a).span(), lines_of(product.b).span(),
                                       lines_of(product.c, product.m(), product.n()).span()});
  if (span <= draft.device().max_matrix_bytes) {
    // Written out, block-quantised weights may be too many for the scratch.
    return is_block(product.b.type) ? add_blocks(draft, product, add) : add(draft, product);
  }
  require_within("the size of one matrix, in bytes,", span, draft.device().max_buffer_bytes);
  const std::uint64_t stride = std::max({product.a.stride, product.b.stride, product.c.stride});
  if (stride <= std::numeric_limits<std::uint32_t>::max()) return add_blocks(draft, product, add);
  require_within("the size of the batch, in matrices,", product.batch,
                 draft.device().max_buffer_bytes / stride + 1);
  for (std::uint64_t index = 0; index < product.batch; ++index) {
    add_blocks(draft, matrix_of(product, index), add);
  }
}

}  // namespace onegpu::planning
