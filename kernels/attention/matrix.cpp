// Attention on matrix units. Its two families have one shader, and differ in what the subgroups of
// a workgroup share out: the rows of a prompt, or the keys of a step.
#include <algorithm>
#include <array>
#include <optional>

#include "attention/families.hpp"
#include "onegpu/detail/rounding.hpp"

namespace onegpu::planning {
namespace {

// part_k is the most columns of V that a subgroup takes. With two banks, K and V each have shared
// memory of their own. Otherwise they take turns in one, which lets two workgroups share a unit.
constexpr Schedule two_banks = Schedule::two_banks;

constexpr auto prompt_tiles = std::to_array<Tile>({
    {.m = 128, .n = 32, .k = 80, .part_m = 32, .part_n = 32, .schedule = two_banks},
    {.m = 128, .n = 64, .k = 128, .part_m = 16, .part_n = 64, .schedule = two_banks},
    {.m = 64, .n = 64, .k = 128, .part_m = 16, .part_n = 64},
    {.m = 128, .n = 32, .k = 256, .part_m = 16, .part_n = 32},
    {.m = 32, .n = 16, .k = 576, .part_m = 16, .part_n = 16, .part_k = 144},
});

constexpr auto split_kv_tiles = std::to_array<Tile>({
    {.m = 16, .n = 64, .k = 128, .part_m = 16, .part_n = 16},
    {.m = 16, .n = 32, .k = 128, .part_m = 16, .part_n = 16, .part_k = 64},
    {.m = 32, .n = 64, .k = 128, .part_m = 16, .part_n = 16, .schedule = two_banks},
    {.m = 16, .n = 32, .k = 256, .part_m = 16, .part_n = 16, .part_k = 128},
    {.m = 16, .n = 16, .k = 576, .part_m = 16, .part_n = 16, .part_k = 72},
});

/// A tile has no advantage on a head that those of a narrower class take.
constexpr std::array<std::uint64_t, 3> tile_widths{128, 256, max_head_dim};

std::uint64_t value_parts(const Tile& tile) { return tile.k / tile.part_k; }

/// Such a tile waits for memory, and not for its products.
bool has_few_rows(const Tile& tile) { return tile.part_n < tile.n || tile.m == tile.part_m; }

/// A product's sums must have the shape of the next one's left operand.
std::optional<MatrixShape> fragment_of(const Tile& tile, DType type, const Capabilities& device) {
  std::optional<MatrixShape> best;
  for (const MatrixShape& shape : device.matrix_shapes) {
    const bool fits = shape.input == type && shape.n == shape.k && shape.k % 8 == 0 &&
                      tile.part_m % shape.m == 0 && tile.part_n % shape.n == 0 &&
                      shape.m * shape.n <= 256;
    if (fits && (!best || shape.m * shape.n > best->m * best->n)) best = shape;
  }
  return best;
}

/// The array of shaders/attention/staging.glsl, in chunks of 16 bytes.
struct Staging {
  std::uint64_t v_start = 0, step_chunks = 0;
  std::uint64_t head_fragments = 0;  ///< Of Q, which stay there.
  std::uint64_t shared_bytes = 0;    ///< With the small arrays beside it.
};

Staging staging_of(const Tile& tile, const MatrixShape& fragment, std::uint64_t head_dim,
                   std::uint64_t value_dim, std::uint64_t head_fragments = 0) {
  const auto pitch = [](std::uint64_t elements) { return elements == 0 ? 0 : elements / 8 | 1; };
  const std::uint64_t rows = std::uint64_t{tile.parts()} * tile.part_m;
  const std::uint64_t keys = tile.n * pitch(round_up(head_dim, fragment.k));
  const std::uint64_t values = tile.n * pitch(round_up(value_dim, value_parts(tile) * fragment.n));
  const std::uint64_t exchange = rows * fragment.n / 4;
  const std::uint64_t v_start = tile.schedule == two_banks ? std::max(keys, exchange) : exchange;
  // The sums leave through it too, at least a fragment of each row at a time.
  const std::uint64_t step_chunks = std::max({keys, v_start + values, exchange + rows});
  const std::uint64_t chunks = step_chunks + tile.m * pitch(head_fragments * fragment.k);
  const std::uint64_t small_words = std::uint64_t{fragment.m} * fragment.n + 2 * rows + 4;
  return {v_start, step_chunks, head_fragments, 16 * chunks + 4 * small_words};
}

/// With as much of Q as the registers have no room for, if that fits.
Staging staging_for(const Tile& tile, const MatrixShape& fragment, const Attention& a,
                    const Capabilities& device) {
  // Of a lane's 255, beside its scores and addresses.
  constexpr std::uint64_t registers = 192;
  const std::uint64_t sums = tile.part_m * divide_up(a.value_dim, value_parts(tile));
  const std::uint64_t queries = tile.part_m * a.head_dim / 2;
  const std::uint64_t fetched = tile.n * std::max(a.head_dim, a.value_dim) / 2 / tile.parts();
  const std::uint64_t words = sums + queries + fetched, room = registers * device.subgroup_size;
  const std::uint64_t excess = std::min(words - std::min(words, room), queries);
  for (std::uint64_t fragments = excess / (tile.part_m * fragment.k / 2);; --fragments) {
    const Staging staging = staging_of(tile, fragment, a.head_dim, a.value_dim, fragments);
    if (fragments == 0 || staging.shared_bytes <= device.max_shared_bytes) return staging;
  }
}

class MatrixAttention : public AttentionFamily {
 public:
  MatrixAttention(std::string_view name, std::string_view description, std::span<const Tile> tiles)
      : AttentionFamily({.name = name, .description = description, .matrix_units = true}, tiles) {}

  [[nodiscard]] bool takes(const InputTypes& types) const override {
    return types.a == types.b && (types.a == DType::f16 || types.a == DType::bf16);
  }

  [[nodiscard]] std::string shape_obstacle(const Tile& tile,
                                           const Attention& attention) const override {
    if (!attention.matrix_type()) return "needs V in the type of Q and K, or narrow_to";
    return AttentionFamily::shape_obstacle(tile, attention);
  }

  [[nodiscard]] bool is_candidate(const Tile& tile, const Attention& attention) const override {
    // Q is in registers too, so a head that is much wider than its V counts as a wide one.
    const std::uint64_t width = std::max(attention.value_dim, 2 * attention.head_dim / 3);
    return width <= tile.k && tile.k <= *std::ranges::lower_bound(tile_widths, width);
  }

  [[nodiscard]] std::string device_obstacle(const Tile& tile, const InputTypes& types,
                                            const Capabilities& device) const override {
    const auto fragment = fragment_of(tile, types.a, device);
    if (!fragment) {
      return "needs cooperative matrices of " + std::string(name(types.a)) +
             " with f32 sums, of up to 16x16, whose n and k are equal";
    }
    if (device.subgroup_size == 0 || !device.subgroup_arithmetic) {
      return "needs a subgroup size that it can rely on, and votes";
    }
    return unmet({.threads = tile.parts() * device.subgroup_size,
                  .shared_bytes = staging_of(tile, *fragment, 1, 1).shared_bytes,
                  .pinned_subgroups = true},
                 device);
  }

  [[nodiscard]] TileSpeed estimated_speed(const Tile& tile,
                                          const Capabilities& device) const override {
    if (device.is_cpu) return {.rate = 2};
    // These are an H100's figures. Shared memory limits it: each subgroup loads all that it
    // multiplies, after one has staged it. The registers suffice for eight subgroups.
    const double loads = (1 + real(value_parts(tile))) / 2 / tile.part_m + 2.0 / tile.m;
    return {.rate = 1 / (0.0006 + 0.0075 * loads), .resident = std::max(8.0 / tile.parts(), 1.0)};
  }

  void add_passes(Draft& draft, const Tile& tile, const Attention& attention) const override {
    const Capabilities& device = draft.device();
    const DType type = attention.types().a;
    const MatrixShape fragment = *fragment_of(tile, type, device);
    const Staging staging = staging_for(tile, fragment, attention, device);
    require_shared_bytes(staging.shared_bytes, device);
    const SubgroupParts parts{.PART_N = tile.part_n,
                              .VALUE_PARTS = value_parts(tile),
                              .FETCHES_AHEAD = has_few_rows(tile),
                              .HAS_FEW_KEYS = attention.keys < tile.n,
                              .V_START = staging.v_start,
                              .STEP_CHUNKS = staging.step_chunks,
                              .STAGED_HEAD_FRAGMENTS = staging.head_fragments,
                              .IN_LOCKSTEP = device.is_cpu};
    // A software driver counts the turns of all loops of a thread together.
    const std::uint64_t turns_a_step =
        device.is_cpu ? tile.part_n / fragment.n *
                            divide_up(attention.head_dim + attention.value_dim, fragment.k)
                      : 1;
    const auto dispatch = [&](std::uint64_t workgroups, const AttentionPass& pass) {
      Dispatch made = make_dispatch(
          "attention/matrix." + std::string(name(type)), workgroups,
          draft.execution(std::uint64_t{tile.parts()} * device.subgroup_size),
          MatrixUnit{device.subgroup_size, fragment.m, fragment.n, fragment.k}, pass, parts);
      made.kernel.subgroup_size = device.subgroup_size;
      return made;
    };
    add_attention(draft, attention,
                  {.tile = tile,
                   .most_steps = std::max<std::uint64_t>(device.max_loop_steps / turns_a_step, 1),
                   .maxima_in_base_2 = !attention.mask,
                   .dispatch = dispatch});
  }
};

}  // namespace

const AttentionFamily& attention_prompt() {
  static const MatrixAttention family(
      "prompt", "FlashAttention on cooperative matrices; subgroups share out the queries",
      prompt_tiles);
  return family;
}

const AttentionFamily& attention_split_kv() {
  static const MatrixAttention family(
      "split-kv",
      "few queries: cooperative matrices, with the keys split among subgroups and workgroups",
      split_kv_tiles);
  return family;
}

}  // namespace onegpu::planning
