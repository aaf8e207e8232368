#include "planning/tiling.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "experts/passes.hpp"
#include "onegpu/detail/rounding.hpp"
#include "planning/partial_sums.hpp"
#include "planning/parts.hpp"

namespace onegpu::planning {
namespace {

constexpr std::uint64_t most_slices = 512;
constexpr std::uint64_t most_known_rows = 16;

/// The terms that one dispatch takes.
struct Terms {
  std::uint64_t begin = 0, end = 0;
  std::uint64_t slice_length = 0;  ///< Each slice has workgroups of its own.
  std::optional<Address> carried_sums;

  [[nodiscard]] std::uint64_t slices() const {
    return slice_length == 0 ? 1 : divide_up(end - begin, slice_length);
  }
};

std::uint64_t tiles_of(const Product& product, const Tile& tile) {
  return divide_up(product.m(), tile.m) * divide_up(product.n(), tile.n) * product.batch;
}

double loop_cycles(const Draft& draft, const Product& product, const Loop& loop,
                   std::uint64_t slices, std::uint64_t length) {
  const Tile& tile = loop.tile;
  const double outputs = real(product.m() * product.n()) * real(product.batch * slices);
  const DType stored_type = slices > 1 ? DType::f32 : product.c.type;
  const double gathering = draft.cost().profile().*loop.gathering;
  return draft.cost().tiles(
      {.workgroups = real(tiles_of(product, tile) * slices),
       .outputs = real(std::uint64_t{tile.m} * tile.n),
       .steps = real(divide_up(length, tile.k)),
       .step_k = real(tile.k),
       .gathering = (product.a.aligned ? 0 : gathering / tile.n) +
                    (product.b.aligned ? 0 : gathering / tile.m),
       .aligned_output = product.c.aligned || slices > 1,
       .bytes = product.a.bytes() + product.b.bytes() + outputs * real(size_of(stored_type))},
      loop.speed);
}

ProductPass product_interface(const Draft& draft, const Product& product, const Loop& loop,
                              const Terms& terms) {
  const Tile& tile = loop.tile;
  const std::uint64_t down = divide_up(product.m(), tile.m);
  const bool knows_rows =
      loop.placing == Placing::known_rows && down <= (draft.size_varies() ? 1 : most_known_rows);
  const ProductPass pass{.TILE_M = tile.m,
                         .TILE_N = tile.n,
                         .TILE_K = tile.k,
                         .PART_M = tile.part_m,
                         .PART_N = tile.part_n,
                         .PART_K = tile.part_k,
                         .SCHEDULE = tile.schedule,
                         .SCHEDULE_OVERLAPS = overlaps(tile.schedule),
                         .SCHEDULE_IS_SHORT = is_short(tile.schedule),
                         .WHOLE_K = loop.stays_within_k && terms.end % tile.k == 0,
                         .TILES_DOWN = knows_rows ? down : 0,
                         .CARRIES = terms.carried_sums.has_value(),
                         .A_TYPE = product.a.type,
                         .A_LAYOUT = product.a.layout.bits(),
                         .A_ALIGNED = product.a.aligned,
                         .B_TYPE = product.b.type,
                         .B_LAYOUT = product.b.layout.bits(),
                         .B_ALIGNED = product.b.aligned,
                         .PLANES = product.a.planes,
                         .a = product.a.address,
                         .b = product.b.address,
                         .carried_sums = terms.carried_sums.value_or(Address{}),
                         .k_begin = terms.begin,
                         .k_end = terms.end,
                         .slice_length = terms.slice_length,
                         .slices = terms.slices(),
                         .lda = product.a.ld,
                         .ldb = product.b.ld,
                         .stride_a = product.a.stride,
                         .stride_b = product.b.stride};
  return with_output(pass, product);
}

Pass loop_pass(const Draft& draft, const Product& product, const Loop& loop, const Terms& terms) {
  const Tile& tile = loop.tile;
  Execution execution = draft.execution(loop.threads);
  execution.UNFUSED = needs_unfused(draft, product);
  OutputConstants output = output_constants(product);
  output.ONE_LAYER = loop.placing != Placing::general && product.batch * terms.slices() == 1;
  output.WHOLE_M = product.m() % tile.m == 0;
  output.WHOLE_N = product.n() % tile.n == 0;
  Dispatch dispatch =
      make_dispatch(loop.shader, tiles_of(product, tile) * terms.slices(), execution, output,
                    product_interface(draft, product, loop, terms));
  if (product.windows) write(*product.windows, dispatch);
  if (product.c.images) write(*product.c.images, dispatch);
  if (is_block(product.b.type)) write(blocks_of(product.b), dispatch);
  if (loop.complete) loop.complete(dispatch);

  // Slower loops count as that much more work, so that their pieces take no longer.
  const double weight = std::max(1.0, 64 / loop.speed.rate);
  dispatch.flops = 2 * weight * dispatch.workgroups * tile.m * tile.n * real(terms.slice_length);
  return {std::move(dispatch),
          loop_cycles(draft, product, loop, terms.slices(), terms.slice_length)};
}

std::uint64_t slice_length(const Product& product, const Loop& loop, std::uint64_t slices) {
  return round_up(divide_up(product.k(), slices), loop.tile.k);
}

struct Slicing {
  std::uint64_t slices = 1;
  double cycles = 0;
};

Slicing slicing_into(std::uint64_t slices, const Draft& draft, const Product& product,
                     const Loop& loop) {
  return {slices,
          loop_cycles(draft, product, loop, slices, slice_length(product, loop, slices)) +
              (slices > 1 ? draft.cost().barrier() + adding_cycles(draft, product, slices) : 0)};
}

/// With `wanted` slices as far as that is possible, or with 0 the fastest.
Slicing best_slicing(const Draft& draft, const Product& product, const Loop& loop,
                     std::uint64_t wanted) {
  Slicing best = slicing_into(divide_up(product.k(), loop.longest_k), draft, product, loop);
  if (partial_sums_bytes(product, 1) > max_indexed_bytes) return best;
  const std::uint64_t most = std::min(most_slices, product.k() / loop.tile.k / 2);
  if (wanted != 0) {
    return slicing_into(std::max(best.slices, std::min(wanted, most)), draft, product, loop);
  }
  for (std::uint64_t slices = best.slices + 1; slices <= most; slices += divide_up(slices, 8)) {
    if (!draft.has_room(partial_sums_bytes(product, product.batch * slices))) break;
    const Slicing tried = slicing_into(slices, draft, product, loop);
    if (tried.cycles < best.cycles) best = tried;
  }
  return best;
}

/// A product as the tiles that fill the compute units evenly, and the rest. Those would leave most
/// units idle, so they alone are cut along k.
struct LastWave {
  Product full_waves, rest;
  std::uint64_t slices = 1;
  double cycles = 0;
};

std::optional<LastWave> best_last_wave(const Draft& draft, const Product& product,
                                       const Loop& loop) {
  if (product.batch > 1 || product.k() > loop.longest_k || !has_parts(product)) return {};
  const auto units = static_cast<std::uint64_t>(draft.cost().compute_units());
  const std::uint64_t even_tiles = tiles_of(product, loop.tile) / units * units;
  const std::uint64_t m = product.m();
  const std::uint64_t n = product.n();
  std::optional<LastWave> best;
  const auto consider = [&](const Product& full_waves, const Product& rest) {
    const Slicing slicing = best_slicing(draft, rest, loop, 0);
    const double cycles = slicing_into(1, draft, full_waves, loop).cycles + slicing.cycles;
    if (slicing.slices > 1 && (!best || cycles < best->cycles)) {
      best = {full_waves, rest, slicing.slices, cycles};
    }
  };
  const std::uint64_t rows = even_tiles / divide_up(n, loop.tile.n) * loop.tile.m;
  if (rows != 0 && rows < m) {
    consider(part_of(product, 0, rows, 0, n), part_of(product, rows, m - rows, 0, n));
  }
  const std::uint64_t columns = even_tiles / divide_up(m, loop.tile.m) * loop.tile.n;
  if (columns != 0 && columns < n) {
    consider(part_of(product, 0, m, 0, columns), part_of(product, 0, m, columns, n - columns));
  }
  return best;
}

/// Each slice of k gets workgroups of its own, and one more pass adds the slices up in order.
void add_slices(Draft& draft, const Product& product, const Loop& loop, std::uint64_t most,
                bool independent) {
  const Terms terms{.end = product.k(), .slice_length = slice_length(product, loop, most)};
  const std::uint64_t slices = terms.slices();
  const Product partial = into_partial_sums(draft, product, slices);
  Pass pass = loop_pass(draft, partial, loop, terms);
  pass.dispatch.independent = independent;
  draft.add(std::move(pass));
  draft.add(adding_pass(draft, product, partial.c.address, slices));
}

/// One dispatch after another carries the sums on, so their order stays the textbook's.
void add_segments(Draft& draft, const Product& product, const Loop& loop) {
  const Product partial = into_partial_sums(draft, product, 1);
  for (std::uint64_t begin = 0; begin < product.k(); begin += loop.longest_k) {
    const std::uint64_t end = std::min(begin + loop.longest_k, product.k());
    Terms terms{begin, end, end - begin};
    if (begin != 0) terms.carried_sums = partial.c.address;
    draft.add(loop_pass(draft, end == product.k() ? product : partial, loop, terms));
  }
}

}  // namespace

std::uint64_t longest_k(const Capabilities& device, std::uint32_t terms_a_turn) {
  return std::uint64_t{device.max_loop_steps} * std::min(terms_a_turn, 8U);
}

bool needs_unfused(const Draft& draft, const Product& product) {
  // Products of f16 are exact in f32, so fusing them changes no bit.
  return draft.deterministic() && !(product.a.type == DType::f16 && product.b.type == DType::f16);
}

Pass whole_product_pass(const Draft& draft, const Product& product, const Loop& loop) {
  require_within("k", product.k(), loop.longest_k);
  return loop_pass(draft, product, loop, {.end = product.k(), .slice_length = product.k()});
}

void add_tiles(Draft& draft, const Product& product, const Loop& loop) {
  if (product.routes) return add_routed_tiles(draft, product, loop);
  if (loop.keeps_order) {
    if (product.k() > loop.longest_k) return add_segments(draft, product, loop);
    return draft.add(whole_product_pass(draft, product, loop));
  }
  const Slicing whole = best_slicing(draft, product, loop, draft.wanted_slices());
  // The estimates are too rough to pay for two more dispatches with a smaller gain.
  constexpr double least_gain = 1.05;
  const auto last_wave =
      draft.wanted_slices() > 1 ? std::nullopt : best_last_wave(draft, product, loop);
  if (last_wave && last_wave->cycles * least_gain < whole.cycles) {
    draft.add(whole_product_pass(draft, last_wave->full_waves, loop));
    add_slices(draft, last_wave->rest, loop, last_wave->slices, true);
  } else if (whole.slices > 1) {
    draft.plan().slices = std::max(draft.plan().slices, static_cast<std::uint32_t>(whole.slices));
    add_slices(draft, product, loop, whole.slices, false);
  } else {
    draft.add(whole_product_pass(draft, product, loop));
  }
}

}  // namespace onegpu::planning
