// Convolutions in which each filter sees one channel. A thread keeps its filter in registers, and
// takes a block of outputs (`depthwise`) or 16 aligned bytes of them (`depthwise-flat`).
#include <algorithm>
#include <utility>

#include "families/families.hpp"
#include "onegpu/detail/rounding.hpp"
#include "planning/tiling.hpp"
#include "planning/windows.hpp"

namespace onegpu::planning {
namespace {

constexpr auto sliding_tiles = std::to_array<Tile>({
    {.m = 4, .n = 4},
    {.m = 7, .n = 2},
    {.m = 10, .n = 1},
});

constexpr auto flat_tiles = std::to_array<Tile>({
    {.n = 2},
});

constexpr std::uint32_t threads = 128;
/// From this width on, the extent of a window in memory may not fit in 32 bits.
constexpr std::uint64_t too_wide = std::uint64_t{1} << 24;

/// How a shader shares a problem out.
struct Work {
  const char* shader;
  std::uint64_t threads_a_channel, outputs_a_thread;
  bool aligned_input, aligned_output;
  std::uint64_t loads = 0, stores = 0;  ///< Of a thread.
  bool tests_loads = false;             ///< Each load then waits for the one before it.
};

double cycles_of(const Draft& draft, const Product& product, const Work& work, double workgroups) {
  const Profile& profile = draft.cost().profile();
  const double accessing = profile.access_instructions * real(work.loads + work.stores);
  const double instructions = real(work.outputs_a_thread * product.k()) + accessing;
  const double waits = work.tests_loads ? real(work.loads) / profile.tested_loads_in_flight : 1;
  const double output_bytes = real(product.m() * bytes_of(product.c.type, product.n()));
  return draft.cost().tiles({.workgroups = workgroups,
                             .outputs = threads,
                             .steps = waits,
                             .step_k = instructions / waits,
                             .gathering = work.tests_loads ? profile.single_load_gathering : 0,
                             .bytes = product.b.bytes() + output_bytes},
                            draft.cost().speed());
}

std::uint64_t first_element(const Address& address, DType type) {
  return address.offset / size_of(type);
}

Pass depthwise_pass(const Draft& draft, Product product, const Work& work) {
  // One batch of all filters.
  product.a.rows *= std::exchange(product.batch, 1);
  product.c.aligned = work.aligned_output;
  Execution execution = draft.execution(threads);
  execution.UNFUSED = needs_unfused(draft, product);
  const DepthwisePass pass{.X_TYPE = product.b.type,
                           .X_ALIGNED = work.aligned_input,
                           .W_TYPE = product.a.type,
                           .x = product.b.address,
                           .w = product.a.address};
  const std::uint64_t all_threads = work.threads_a_channel * product.m() * images_of(product);
  Dispatch dispatch =
      make_dispatch(work.shader, divide_up(all_threads, threads), execution, *product.windows,
                    output_constants(product), *product.c.images, with_output(pass, product));
  dispatch.flops = 2 * real(all_threads * work.outputs_a_thread * product.k());
  const double cycles = cycles_of(draft, product, work, dispatch.workgroups);
  return {std::move(dispatch), cycles};
}

class Depthwise : public ProductFamily {
 public:
  Depthwise(std::string_view name, std::string_view description, std::span<const Tile> tiles)
      : ProductFamily({.name = name, .description = description, .deterministic = true}, tiles) {}

  [[nodiscard]] bool takes(const InputTypes& types) const override {
    return has_real_values(types);
  }
  [[nodiscard]] std::string shape_obstacle(const Tile& /*tile*/,
                                           const Product& product) const override {
    const Windows& w = *product.windows;
    const WindowAxes axes = axes_of(w);
    if (!makes_whole_planes(product) || !axes[2].is_pointwise() || w.DEPTH != 1 ||
        std::min(axes[0].pad, axes[1].pad) < 0) {
      return "needs a window for each pixel of 2-D NCHW images, and none cut off before them";
    }
    if (w.CHANNELS != 1) return "needs one input channel a group";
    // The loops are unrolled and the filter is held in registers.
    const std::uint64_t reach =
        std::max((w.KERNEL_H - 1) * w.DILATION_H, (w.KERNEL_W - 1) * w.DILATION_W);
    if (w.STRIDE_H > 4 || w.STRIDE_W > 4 || reach > 32 || product.k() > 81) {
      return "needs strides up to 4, and at most 81 taps within 33 pixels";
    }
    return {};
  }
  [[nodiscard]] std::string device_obstacle(const Tile& /*tile*/, const InputTypes& /*types*/,
                                            const Capabilities& device) const override {
    return unmet({.threads = threads}, device);
  }
  /// Its rate counts a thread's instructions, as that of `direct` does.
  [[nodiscard]] TileSpeed estimated_speed(const Tile& tile,
                                          const Capabilities& device) const override {
    return {.rate = device.is_cpu ? 700.0 : 100.0,
            .resident = estimated_residents(threads, tile.m * tile.n, device)};
  }
};

class Sliding : public Depthwise {
 public:
  Sliding()
      : Depthwise("depthwise", "one channel a filter: a thread slides down a block of outputs",
                  sliding_tiles) {}

  [[nodiscard]] std::string variant_name(const Tile& tile) const override {
    return "depthwise-" + std::to_string(tile.m) + "x" + std::to_string(tile.n);
  }

  void add_passes(Draft& draft, const Tile& tile, const Product& product) const override {
    const Windows& w = *product.windows;
    const auto in_runs = [&](std::uint64_t first, std::uint64_t width) {
      return tile.n > 1 && (first | width) % tile.n == 0;
    };
    Work work{.shader = "depthwise/sliding",
              .threads_a_channel = divide_up(w.OUT_H, tile.m) * divide_up(w.OUT_W, tile.n),
              .outputs_a_thread = std::uint64_t{tile.m} * tile.n,
              .aligned_input = in_runs(first_element(product.b.address, product.b.type), w.WIDTH),
              .aligned_output = in_runs(first_element(product.c.address, product.c.type), w.OUT_W)};
    const std::uint32_t whole_window = work.aligned_input ? 0 : window_run(tile, product);
    const std::uint64_t run = work.aligned_input ? tile.n : std::max(whole_window, 1U);
    const WindowAxes axes = axes_of(w);
    work.loads = axes[1].covered(tile.m) * divide_up(axes[0].covered(tile.n), run);
    // Single stores that lie a block's width apart cost that many times more.
    work.stores = work.aligned_output ? tile.m : work.outputs_a_thread * tile.n;
    work.tests_loads = !work.aligned_input && whole_window == 0;

    Pass pass = depthwise_pass(draft, product, work);
    // Where one block spans an axis, the compiler knows which taps are padding.
    const bool hides_zeros = draft.deterministic() || w.OUT_H <= tile.m || w.OUT_W <= tile.n;
    write(SlidingBlock{tile.m, tile.n, hides_zeros, whole_window}, pass.dispatch);
    draft.add(std::move(pass));
  }

 private:
  /// The elements a load with which a thread reads its whole window first; 0 if that would not fit
  /// in registers.
  static std::uint32_t window_run(const Tile& tile, const Product& product) {
    constexpr std::uint64_t most_elements = 72;
    constexpr std::uint64_t narrowest_in_pairs = 16;
    const Windows& w = *product.windows;
    const std::uint64_t rows = (tile.m - 1) * w.STRIDE_H + (w.KERNEL_H - 1) * w.DILATION_H + 1;
    const std::uint64_t columns = (tile.n - 1) * w.STRIDE_W + (w.KERNEL_W - 1) * w.DILATION_W + 1;
    if (w.WIDTH >= too_wide || rows * columns > most_elements) return 0;
    // For pairs, threads may start one output early, for which an odd width leaves room.
    const bool in_pairs = tile.n == 2 && size_of(product.b.type) == 2 && w.STRIDE_W == 1 &&
                          product.b.address.offset % 4 == 0 && w.WIDTH >= narrowest_in_pairs &&
                          (w.WIDTH & w.OUT_W) % 2 == 1;
    return in_pairs ? 2 : 1;
  }
};

class Flat : public Depthwise {
 public:
  Flat()
      : Depthwise("depthwise-flat",
                  "one channel a filter: a thread takes 16 aligned bytes, across rows' ends",
                  flat_tiles) {}

  [[nodiscard]] std::string variant_name(const Tile& /*tile*/) const override {
    return "depthwise-flat";
  }
  [[nodiscard]] std::string shape_obstacle(const Tile& tile,
                                           const Product& product) const override {
    if (std::string why = Depthwise::shape_obstacle(tile, product); !why.empty()) return why;
    const Windows& w = *product.windows;
    // With more taps, its masks cost more than aligned chunks gain.
    if (w.STRIDE_H * w.STRIDE_W > 1 || w.OUT_H != w.HEIGHT || w.OUT_W != w.WIDTH ||
        product.k() > 9) {
      return "needs stride 1, at most 9 taps, and padding that keeps the image's size";
    }
    return w.WIDTH < too_wide ? "" : "needs a width under 2^24";
  }

  void add_passes(Draft& draft, const Tile& /*tile*/, const Product& product) const override {
    const std::uint64_t chunk = chunk_of(product.b.type);
    const std::uint64_t pixels = windows_of(*product.windows);
    const bool whole_chunks = pixels % chunk == 0;
    Work work{.shader = "depthwise/flat",
              .threads_a_channel = divide_up(whole_chunks ? pixels : pixels + chunk - 1, chunk),
              .outputs_a_thread = chunk,
              .aligned_input =
                  product.b.address.offset % chunk_bytes == 0 && (whole_chunks || product.m() == 1),
              .aligned_output = first_element(product.c.address, product.c.type) % chunk == 0};
    // Each kernel row meets three chunks.
    work.loads = 3 * product.windows->KERNEL_H * (work.aligned_input ? 1 : chunk);
    work.stores = work.aligned_output ? 1 : chunk;
    draft.add(depthwise_pass(draft, product, work));
  }
};

}  // namespace

const ProductFamily& conv_depthwise() {
  static const Sliding family;
  return family;
}

const ProductFamily& conv_depthwise_flat() {
  static const Flat family;
  return family;
}

}  // namespace onegpu::planning
