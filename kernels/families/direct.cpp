// Convolutions whose groups have few channels or few filters, in ordinary arithmetic and any
// layout. A thread has up to four neighbouring filters and a block of m x n windows. `direct` makes
// pixels, and `direct-weights` the gradient of the weights.
#include <algorithm>
#include <cmath>
#include <utility>

#include "families/families.hpp"
#include "onegpu/detail/rounding.hpp"
#include "planning/partial_sums.hpp"
#include "planning/tiling.hpp"
#include "planning/windows.hpp"

namespace onegpu::planning {
namespace {

constexpr auto output_tiles = std::to_array<Tile>({
    {.m = 4, .n = 4},
    {.m = 7, .n = 1},
    {.m = 2, .n = 7},
});

constexpr auto weight_tiles = std::to_array<Tile>({
    {.m = 4, .n = 4},
    {.m = 7, .n = 1},
});

constexpr std::uint32_t threads = 128;
/// The quads of 16 bytes that every device has in shared memory.
constexpr std::uint64_t shared_quads = 1024;
/// With more taps in a plane, the unrolled loop over all its rows is too long for drivers.
constexpr std::uint64_t most_band_taps = 16;
constexpr std::uint64_t most_runs = 32;

/// How a workgroup's threads share the work out.
struct Crew {
  std::uint64_t run = 1;    ///< The filters of a thread.
  std::uint64_t runs = 1;   ///< Side by side.
  std::uint64_t parts = 1;  ///< Workgroups that it takes to have every run.

  /// Threads with the same run, and blocks of their own.
  [[nodiscard]] std::uint64_t lanes() const { return threads / runs; }
};

/// The most filters that a thread can have. They are of one group, or else each is a group with one
/// channel, and those channels are one load.
std::uint64_t longest_run(const Product& product) {
  const Windows& w = *product.windows;
  for (const std::uint64_t run : {4, 2}) {
    const bool of_channels = w.CHANNELS_LAST != 0 && w.CHANNELS == 1 && w.GROUPS % run == 0 &&
                             starts_on_run(product.b, run);
    const bool fits = product.m() == 1 ? of_channels : product.m() % run == 0;
    if (fits) return run;
  }
  return 1;
}

/// Neighbouring threads take what is neighbouring in memory: runs if the channels are last.
Crew crew_of(const Windows& w, std::uint64_t run, std::uint64_t all_runs, std::uint64_t most) {
  const std::uint64_t parts = divide_up(all_runs, w.CHANNELS_LAST != 0 ? most : 1);
  return {run, divide_up(all_runs, parts), parts};
}

std::uint64_t blocks_of(const Windows& w, const Tile& tile, std::uint64_t windows) {
  return windows / (w.OUT_W * w.OUT_H) * divide_up(w.OUT_W, tile.n) * divide_up(w.OUT_H, tile.m);
}

/// The kernel rows that a thread takes at a time.
std::uint64_t band_rows(const Windows& w) {
  return w.KERNEL_H * w.KERNEL_W <= most_band_taps ? w.KERNEL_H.value : 1;
}

std::uint64_t bands_of(const Windows& w) {
  return w.CHANNELS * w.KERNEL_D * w.KERNEL_H / band_rows(w);
}

/// The lines of pixels that a block meets with one band.
std::uint64_t band_lines(const Windows& w, const Tile& tile) {
  const std::uint64_t covered = (tile.m - 1) * w.STRIDE_H + (band_rows(w) - 1) * w.DILATION_H + 1;
  return std::min(covered, tile.m * band_rows(w));
}

/// The pixels that it meets.
double band_loads(const Windows& w, const Tile& tile) {
  return real(std::min(axes_of(w)[0].covered(tile.n), tile.n * w.KERNEL_W) * band_lines(w, tile));
}

/// The cache lines that 32 threads touch when each loads a pixel.
double lines_a_load(const Product& product, const Tile& tile, const Crew& crew) {
  constexpr double line_bytes = 128;
  const Windows& w = *product.windows;
  const std::uint64_t channels = w.CHANNELS_LAST != 0 ? w.GROUPS * w.CHANNELS : 1;
  const double lines_a_pixel = real(bytes_of(product.b.type, channels)) / line_bytes;
  const double between_blocks = lines_a_pixel * real(tile.n * w.STRIDE_W);
  const double within_block = std::ceil(lines_a_pixel / real(crew.parts));
  return std::max(1.0, 32 / real(crew.runs) * std::min(between_blocks, within_block));
}

/// The time that a thread takes for one block and one band, in instructions.
double band_work(const Draft& draft, const Product& product, const Tile& tile, const Crew& crew) {
  const Profile& profile = draft.cost().profile();
  const Windows& w = *product.windows;
  const double products = real(band_rows(w) * w.KERNEL_W * tile.m * tile.n * crew.run);
  const double arithmetic = products * (needs_unfused(draft, product) ? 2 : 1);
  const double loads = band_loads(w, tile);
  return std::hypot(arithmetic + profile.access_instructions * loads,
                    profile.cache_line_instructions * lines_a_load(product, tile, crew) * loads);
}

double bytes_moved(const Product& product) {
  return product.a.bytes() + product.b.bytes() +
         real(product.batch * product.m() * bytes_of(product.c.type, product.n()));
}

/// What storing one output costs a thread, in instructions.
double store_work(const Profile& profile, const Product& output, const Tile& tile) {
  if (output.c.aligned) return profile.quad_store_instructions;
  if (output.windows->CHANNELS_LAST != 0) return profile.single_store_instructions;
  // Neighbouring threads of an NCHW output store a block's width apart.
  return profile.spread_store_instructions * (1 + tile.n);
}

/// The time of the pass that makes pixels, which it stores as `output`.
double pixel_cycles(const Draft& draft, const Product& product, const Product& output,
                    const Tile& tile, const Crew& crew, std::uint64_t workgroups) {
  const Profile& profile = draft.cost().profile();
  const double bands = real(bands_of(*product.windows));
  const double work = bands * band_work(draft, product, tile, crew) +
                      real(crew.run * tile.m * tile.n) * store_work(profile, output, tile);
  // Single 16-bit pixels take more instructions, and fewer of them are under way at a time.
  const bool loads_halves = product.b.type != DType::f32 && (product.m() > 1 || crew.run == 1);
  const double more_waits = band_loads(*product.windows, tile) / profile.half_loads_in_flight;
  const double waits = bands * (loads_halves ? 1 + more_waits : 1);
  return draft.cost().tiles({.workgroups = real(workgroups),
                             .outputs = threads,
                             .steps = waits,
                             .step_k = work / waits,
                             .gathering = loads_halves ? profile.single_load_gathering : 0,
                             .bytes = bytes_moved(product)},
                            draft.cost().speed());
}

/// The time of the pass that sums the gradient, with so many turns of blocks for each workgroup.
double gradient_cycles(const Draft& draft, const Product& product, const Tile& tile,
                       const Crew& crew, std::uint64_t workgroups, std::uint64_t turns) {
  const Profile& profile = draft.cost().profile();
  const double work = band_work(draft, product, tile, crew) +
                      profile.access_instructions * real(crew.run * tile.m * tile.n);
  const double waits =
      std::ceil(real(band_lines(*product.windows, tile)) / profile.lines_in_flight);
  return draft.cost().tiles({.workgroups = real(workgroups),
                             .outputs = threads,
                             .steps = real(turns + 1) * waits,
                             .step_k = work / waits,
                             .bytes = bytes_moved(product)},
                            draft.cost().speed());
}

DirectPass direct_interface(const Product& product, const Tile& tile, const Crew& crew) {
  return {.X_TYPE = product.b.type,
          .OTHER_TYPE = product.a.type,
          .PART_M = tile.m,
          .PART_N = tile.n,
          .RUN = crew.run,
          .RUNS = crew.runs,
          .GROUP_FILTERS = product.m(),
          .BAND_ROWS = band_rows(*product.windows),
          .x = product.b.address,
          .other = product.a.address,
          .other_stride = product.a.stride};
}

class DirectFamily : public ProductFamily {
 public:
  using ProductFamily::ProductFamily;

  [[nodiscard]] std::string variant_name(const Tile& tile) const final {
    return std::string(facts().name) + "-" + std::to_string(tile.m) + "x" + std::to_string(tile.n);
  }
  [[nodiscard]] bool takes(const InputTypes& types) const final { return has_real_values(types); }
  [[nodiscard]] std::string device_obstacle(const Tile& /*tile*/, const InputTypes& /*types*/,
                                            const Capabilities& device) const final {
    return unmet({.threads = threads, .shared_bytes = shared_quads * 16}, device);
  }
  /// Its rate counts a thread's instructions.
  [[nodiscard]] TileSpeed estimated_speed(const Tile& tile,
                                          const Capabilities& device) const final {
    // On a CPU it gains on the other families, whose barriers are dear there.
    return {.rate = device.is_cpu ? 450.0 : 80.0,
            .resident = estimated_residents(threads, 4 * tile.m * tile.n, device)};
  }

 protected:
  /// The loops over a band are unrolled.
  static std::string plane_obstacle(const Windows& w, std::uint64_t widest) {
    for (const WindowAxis& axis : {axes_of(w)[0], axes_of(w)[1]}) {
      if (axis.stride > 4 || axis.kernel > widest || axis.covered(1) > 17) {
        return "needs strides up to 4, and at most " + std::to_string(widest) +
               " taps each way within 17 pixels";
      }
    }
    return {};
  }
};

class Outputs : public DirectFamily {
 public:
  Outputs()
      : DirectFamily({.name = "direct",
                      .description = "few channels or filters a group: a thread has a block of "
                                     "pixels for up to four filters",
                      .deterministic = true},
                     output_tiles) {}

  [[nodiscard]] std::string shape_obstacle(const Tile& /*tile*/,
                                           const Product& product) const override {
    if (!makes_pixels(product)) return "does not compute the gradient of the weights";
    if (product.k() > shared_quads) return "needs filters of at most 1024 weights";
    return plane_obstacle(*product.windows, 9);
  }

  void add_passes(Draft& draft, const Tile& tile, const Product& product) const override {
    const Windows& w = *product.windows;
    const Crew crew = crew_for(product);
    // A thread's filters are the columns of its stores.
    Product output = turned(product);
    const bool quads = product.m() == 1 ? output_starts_on_quad(product) : output.c.aligned;
    output.c.aligned = w.CHANNELS_LAST != 0 && crew.run == 4 && quads;

    Execution execution = draft.execution(crew.runs * crew.lanes());
    execution.UNFUSED = needs_unfused(draft, product);
    const std::uint64_t blocks = blocks_of(w, tile, product.n());
    DirectPass pass = with_output(direct_interface(product, tile, crew), output);
    pass.blocks = blocks;
    Dispatch dispatch =
        make_dispatch("direct/outputs", divide_up(blocks, crew.lanes()) * crew.parts, execution, w,
                      output_constants(output), *output.c.images, pass);
    dispatch.flops = 2 * real(product.batch * product.m() * product.n()) * real(product.k());
    const double cycles = pixel_cycles(draft, product, output, tile, crew, dispatch.workgroups);
    draft.add({std::move(dispatch), cycles});
  }

 private:
  static Crew crew_for(const Product& product) {
    const Windows& w = *product.windows;
    // The gradient of a colour image.
    if (product.m() == 3) {
      return {.run = 3, .parts = product.batch};
    }
    const std::uint64_t run = longest_run(product);
    // Shared memory has an odd number of quads for each term.
    const std::uint64_t quads = (shared_quads / product.k() - 1) | 1;
    return crew_of(w, run, product.batch * product.m() / run,
                   std::min<std::uint64_t>(quads * 4 / run, most_runs));
  }
};

class WeightGradient : public DirectFamily {
 public:
  WeightGradient()
      : DirectFamily({.name = "direct-weights",
                      .description = "few channels a group: a thread sums the gradient of a "
                                     "kernel over blocks of pixels"},
                     weight_tiles) {}

  [[nodiscard]] std::string shape_obstacle(const Tile& /*tile*/,
                                           const Product& product) const override {
    if (makes_pixels(product)) return "computes only the gradient of the weights";
    return plane_obstacle(*product.windows, 7);
  }

  void add_passes(Draft& draft, const Tile& tile, const Product& product) const override {
    const Windows& w = *product.windows;
    const std::uint64_t run = longest_run(product);
    const Crew crew = crew_of(w, run, product.batch * product.m() / run * bands_of(w), most_runs);
    const std::uint64_t blocks = blocks_of(w, tile, product.k());
    const std::uint64_t rounds = divide_up(blocks, crew.lanes());

    // One matrix of all groups' filters.
    Product whole = product;
    whole.a.rows *= std::exchange(whole.batch, 1);
    const auto summing_cycles = [&](std::uint64_t turns) {
      const std::uint64_t workgroups = divide_up(rounds, turns) * crew.parts;
      return gradient_cycles(draft, product, tile, crew, workgroups, turns);
    };
    const std::uint64_t turns = best_turns(draft, whole, rounds, summing_cycles);
    const std::uint64_t slices = divide_up(rounds, turns);
    const Product stored = slices > 1 ? into_partial_sums(draft, whole, slices) : whole;

    DirectPass pass = with_output(direct_interface(product, tile, crew), stored);
    pass.OTHER_ALIGNED = w.CHANNELS_LAST != 0 && starts_on_run(product.a, run);
    pass.blocks = blocks;
    pass.turns = turns;
    Dispatch dispatch =
        make_dispatch("direct/weights", slices * crew.parts,
                      draft.execution(crew.runs * crew.lanes()), w, output_constants(stored), pass);
    dispatch.flops = 2 * real(whole.m() * whole.n()) * real(whole.k());
    draft.add({std::move(dispatch), summing_cycles(turns)});
    if (slices > 1) draft.add(adding_pass(draft, whole, stored.c.address, slices));
  }

 private:
  /// How many of the `rounds` of blocks one workgroup should take.
  static std::uint64_t best_turns(const Draft& draft, const Product& whole, std::uint64_t rounds,
                                  const std::function<double(std::uint64_t)>& summing_cycles) {
    const auto cycles = [&](std::uint64_t turns) {
      const std::uint64_t slices = divide_up(rounds, turns);
      return summing_cycles(turns) +
             (slices > 1 ? draft.cost().barrier() + adding_cycles(draft, whole, slices) : 0);
    };
    std::uint64_t best = std::min<std::uint64_t>(rounds, draft.device().max_loop_steps);
    for (std::uint64_t turns = best - 1; turns > 0; turns -= divide_up(turns, 8)) {
      if (!draft.has_room(partial_sums_bytes(whole, divide_up(rounds, turns)))) break;
      if (cycles(turns) < cycles(best)) best = turns;
    }
    return best;
  }
};

}  // namespace

const ProductFamily& conv_direct() {
  static const Outputs family;
  return family;
}

const ProductFamily& conv_direct_weights() {
  static const WeightGradient family;
  return family;
}

}  // namespace onegpu::planning
