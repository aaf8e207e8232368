// Attention in f32 without matrix units: any problem, in both modes, on the smallest device.
#include <algorithm>

#include "attention/families.hpp"
#include "onegpu/detail/rounding.hpp"

namespace onegpu::planning {
namespace {

constexpr std::uint32_t threads = 128;
constexpr std::uint32_t step = deterministic_key_block;
/// The elements of a head that are in shared memory at a time.
constexpr std::uint32_t slab = 32;

constexpr auto tiles = std::to_array<Tile>({
    {.m = 64, .n = step, .k = 128, .part_m = 4},
    {.m = 16, .n = step, .k = max_head_dim, .part_m = 1},
});

class Plain : public AttentionFamily {
 public:
  Plain()
      : AttentionFamily(
            {.name = "plain",
             .description = "an online softmax in f32, with no tensor cores; for any device",
             .deterministic = true},
            tiles) {}

  [[nodiscard]] bool takes(const InputTypes& /*types*/) const override { return true; }

  [[nodiscard]] std::string device_obstacle(const Tile& tile, const InputTypes& /*types*/,
                                            const Capabilities& device) const override {
    const std::uint64_t shared_bytes = sizeof(float) * (tile.m + tile.n) * (slab + 4);
    return unmet({.threads = threads, .shared_bytes = shared_bytes, .storage_16bit = false},
                 device);
  }

  [[nodiscard]] TileSpeed estimated_speed(const Tile& tile,
                                          const Capabilities& device) const override {
    // A thread is bound by its loads from shared memory.
    return {.rate = 80.0 * tile.part_m / (tile.part_m + 4),
            .resident = estimated_residents(threads, 16 * tile.part_m, device)};
  }

  void add_passes(Draft& draft, const Tile& tile, const Attention& attention) const override {
    // A software driver counts the turns of all loops of a thread together.
    const std::uint64_t slabs =
        divide_up(attention.head_dim, slab) + divide_up(attention.value_dim, slab);
    const std::uint64_t turns_a_step = 12 * slabs;
    Execution execution = draft.execution(threads);
    execution.UNFUSED = draft.deterministic();
    add_attention(
        draft, attention,
        {.tile = tile,
         .most_steps = std::max<std::uint64_t>(draft.device().max_loop_steps / turns_a_step, 1),
         .resumes = true,
         .dispatch = [&](std::uint64_t workgroups, const AttentionPass& pass) {
           return make_dispatch("attention/plain", workgroups, execution, pass);
         }});
  }
};

}  // namespace

const AttentionFamily& attention_plain() {
  static const Plain family;
  return family;
}

}  // namespace onegpu::planning
