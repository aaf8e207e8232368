#include "experts/passes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <utility>

#include "experts/interfaces.hpp"
#include "onegpu/detail/rounding.hpp"
#include "planning/packing.hpp"
#include "planning/parts.hpp"

namespace onegpu::planning {
namespace {

/// With more slots, the workgroups that scan them in vain cost more than a pass that groups them.
constexpr std::uint64_t slots_worth_scanning = 128;
static_assert(slots_worth_scanning <= RoutedTiles::MOST_SCANNED_SLOTS);
constexpr std::uint32_t grouping_threads = 512;

bool follows_conversion(const Product& product) {
  return product.a.address.operand == Address::scratch;
}

std::uint32_t finding_for(const Product& product, const Tile& tile) {
  if (tile.m == 1) return RoutedTiles::OWN_SLOT;
  // Beside another pass, grouping costs no barrier.
  const bool scans = product.routes->slots <= slots_worth_scanning && !follows_conversion(product);
  return scans ? RoutedTiles::SCANNING : RoutedTiles::FROM_TABLE;
}

/// How many tiles of so many rows all experts need, if tokens choose them evenly.
double expected_tiles(const Product& product, std::uint64_t rows) {
  const Routes& routes = *product.routes;
  if (rows == 1) return real(routes.slots);
  const double experts = real(product.b.matrices);
  const double chance = real(routes.used) / experts;
  const double mean = real(routes.slots) / experts;
  const double spread = std::sqrt(mean * (1 - chance)) + 1e-3;
  if (spread > real(rows)) return experts * (mean / real(rows) + 0.5);
  // An expert needs one more tile for each multiple of `rows` that its slots exceed.
  const auto sure = static_cast<std::uint64_t>(std::max(0.0, mean - 4 * spread)) / rows;
  double tiles = 1 - std::pow(1 - chance, real(routes.slots / routes.used)) + real(sure);
  for (std::uint64_t full = (sure + 1) * rows; real(full) < mean + 4 * spread; full += rows) {
    tiles += std::erfc((real(full) + 0.5 - mean) / (spread * std::numbers::sqrt2)) / 2;
  }
  return experts * tiles;
}

double loop_cycles(const Draft& draft, const Product& product, const Loop& loop,
                   std::uint64_t most_tiles) {
  const Cost& cost = draft.cost();
  const Tile& tile = loop.tile;
  const Routes& routes = *product.routes;
  const double tiles = expected_tiles(product, tile.m);
  const double across = real(divide_up(product.n(), tile.n));
  const double matrices_read = expected_tiles(product, tile.m == 1 ? 1 : routes.slots + 1);
  const double gathering = cost.profile().*loop.gathering;
  const TileWork work{.workgroups = tiles * across,
                      .outputs = real(tile.m) * tile.n,
                      .steps = real(divide_up(product.k(), tile.k)),
                      .step_k = real(tile.k),
                      .gathering = (product.a.aligned ? 0 : gathering / tile.n) +
                                   (product.b.aligned ? 0 : gathering / tile.m),
                      .aligned_output = product.c.aligned,
                      .bytes = product.a.bytes() +
                               product.b.bytes() * matrices_read / real(product.b.matrices) +
                               real(routes.slots * bytes_of(product.c.type, product.n()))};
  const double idle_workgroups = std::max(0.0, real(most_tiles) - tiles) * across;
  return cost.tiles(work, loop.speed) + idle_workgroups * 2 * cost.profile().memory_latency /
                                            (cost.compute_units() * loop.speed.resident);
}

/// Returns the table of so many tiles.
Address add_grouping(Draft& draft, const Product& product, const RoutedTiles& routed,
                     std::uint64_t tiles, const Tile& tile) {
  const Routes& routes = *product.routes;
  const std::uint64_t bytes = tiles * (RoutedTiles::ENTRY_HEADER_WORDS + tile.m) * 4;
  require_within("the size of the table of tiles, in bytes,", bytes, max_indexed_bytes);
  const Address table = draft.allocate(bytes);
  const std::uint64_t workgroups = product.b.matrices + 1;
  Dispatch dispatch = make_dispatch(
      "experts/group", workgroups,
      draft.execution(std::min(grouping_threads, draft.device().max_workgroup_invocations)), routed,
      GroupPass{.TILE_M = tile.m, .ids = routes.ids, .table = table, .slots = routes.slots});
  dispatch.independent = follows_conversion(product);
  draft.add({std::move(dispatch), draft.cost().streaming(real(4 * routes.slots * workgroups))});
  return table;
}

Product tokens_of(Product product, std::uint64_t first, std::uint64_t count) {
  Routes& routes = *product.routes;
  const std::uint64_t first_slot = first * routes.used;
  const std::uint64_t first_row = first_slot / routes.slots_a_row;
  routes.slots = count * routes.used;
  routes.ids.offset += bytes_of(DType::s32, first_slot);
  product.a.rows = routes.slots / routes.slots_a_row;
  product.a.address.offset += bytes_of(product.a.type, first_row * product.a.ld);
  product.c.address.offset += bytes_of(product.c.type, first_slot * product.c.ld);
  if (product.epilogue.scaling == Scaling::factors) {
    product.epilogue.row_scaling.offset += bytes_of(DType::f32, first_row);
  }
  return product;
}

std::string renamed(const std::string& shader, const std::string& prefix) {
  return "experts/" + prefix + shader.substr(shader.find('/') + 1);
}

}  // namespace

std::uint32_t routes_bytes(const Tile& tile) {
  return 4 * tile.m + RoutedTiles::MOST_SCANNED_SLOTS / 8;
}

void add_token_ranges(Draft& draft, const Product& product,
                      const std::function<void(Draft&, const Product&)>& add) {
  const Capabilities& device = draft.device();
  const Routes& routes = *product.routes;
  const View& b = product.b;
  if (b.k != 0) {
    require_within("the size of one expert, in bytes,",
                   step_bytes(b, b.ld) * (b.layout == k_contiguous ? b.rows : b.k),
                   device.max_matrix_bytes);
  }
  require_within("the number of all experts' columns", b.matrices * b.rows, max_indexed_bytes / 4);
  const std::uint64_t tokens = routes.slots / routes.used;
  const std::uint64_t token_bytes =
      std::max(bytes_of(product.a.type, product.a.ld) * (routes.used / routes.slots_a_row),
               bytes_of(product.c.type, product.c.ld) * routes.used);
  require_within("the size of one token's rows, in bytes,", token_bytes, device.max_matrix_bytes);
  require_within("the size of A or C, in bytes,", token_bytes * (tokens - 1),
                 device.max_buffer_bytes);
  // Each thread that groups the slots takes many of them, in a few loops.
  const std::uint64_t most_slots = std::uint64_t{device.max_loop_steps} * 32;
  require_within("experts_used", routes.used, most_slots);
  draft.add_in_pieces(tokens,
                      std::min(device.max_matrix_bytes / token_bytes, most_slots / routes.used), 1,
                      [&](Draft& piece, std::uint64_t first, std::uint64_t count) {
                        add(piece, tokens_of(product, first, count));
                      });
}

Product with_rows_converted(Draft& draft, Product product, DType type, std::uint64_t step,
                            const std::optional<Blocks>& lane_order) {
  constexpr std::uint64_t terms_a_thread = 32;
  const View source = product.a;
  View& target = product.a;
  target.type = type;
  target.ld = round_up(source.k, std::max(step, 4 * terms_a_thread));
  target.aligned = true;
  target.address = allocate_for(draft, source, bytes_of(type, source.rows * target.ld));
  const std::uint64_t threads = source.rows * target.ld / terms_a_thread;
  draft.add(
      {make_dispatch("experts/convert", divide_up(threads, packing_threads),
                     draft.execution(packing_threads), lane_order.value_or(Blocks{}),
                     ConvertedRows{lane_order.has_value()}, packing_interface(source, target)),
       draft.cost().streaming(source.bytes() + target.bytes())});
  return product;
}

void add_routed_tiles(Draft& draft, const Product& product, Loop loop) {
  const Routes& routes = *product.routes;
  const Tile& tile = loop.tile;
  const std::uint32_t finding = finding_for(product, tile);
  const RoutedTiles routed{
      .FINDING = finding, .EXPERTS = product.b.matrices, .SLOTS_A_ROW = routes.slots_a_row};
  const bool groups = finding == RoutedTiles::FROM_TABLE;
  const std::uint64_t tiles =
      groups ? routes.slots / tile.m + product.b.matrices + 1 : routes.slots;

  Product tiled = product;
  tiled.a.rows = tiles * tile.m;
  tiled.b.stride = step_bytes(product.b, product.b.stride);
  tiled.epilogue.residual = groups ? add_grouping(draft, product, routed, tiles, tile) : routes.ids;
  loop.shader = renamed(loop.shader, "");
  loop.placing = groups ? Placing::known_layer : Placing::known_rows;
  Pass pass = whole_product_pass(draft, tiled, loop);
  write(routed, pass.dispatch);
  pass.cycles = loop_cycles(draft, product, loop, tiles);
  draft.add(std::move(pass));
}

void add_decoding_tiles(Draft& draft, const Product& product, Loop loop) {
  const DType weights = product.b.type;
  require_shared_bytes(routes_bytes(loop.tile) + code_book_bytes(weights), draft.device());
  if (is_block(weights)) loop.shader = renamed(loop.shader, "block_");
  add_routed_tiles(draft, product, loop);
}

}  // namespace onegpu::planning
