// The dispatches of each filter method, and what each cannot do.
#include <algorithm>
#include <bit>
#include <vector>

#include "core/arithmetic.hpp"
#include "filter/planner.hpp"
#include "onegpu/error.hpp"

namespace onegpu::planning {
namespace {

constexpr std::uint64_t cell_bytes = 16;
// These are unrolled over their taps, and beyond this their arrays leave the registers.
constexpr std::uint64_t largest_patch_radius = 4;
constexpr std::uint64_t largest_strip_radius = 4;
constexpr std::uint64_t largest_fused_radius = 32;

/// Rows of the image, which may start above it.
struct Band {
  std::int64_t top = 0;
  std::uint64_t rows = 0;
};

class FilterPasses {
 public:
  FilterPasses(Draft& draft, const Filter& filter, const FilterVariant& variant)
      : draft_(draft),
        filter_(filter),
        variant_(variant),
        cell_(filter.pixel == Pixel::rgba8 ? 1 : 4) {
    c_.THREADS = variant.threads;
    c_.TILE_X = variant.x;
    c_.TILE_Y = variant.y;
    c_.PART_X = variant.part_x;
    c_.PART_Y = variant.part_y;
    c_.PIXEL = static_cast<std::uint32_t>(filter.pixel);
    c_.BORDER = static_cast<std::uint32_t>(filter.border);
    c_.RADIUS_X = filter.kernel_w / 2;
    c_.RADIUS_Y = filter.kernel_h / 2;
    const bool repeats = filter.border == Border::reflect || filter.border == Border::wrap;
    c_.FAR_BORDER = repeats && (c_.RADIUS_X >= filter.width || c_.RADIUS_Y >= filter.height);
    c_.ALIGNED = filter.has_aligned_rows();
    c_.KEEP_ALPHA = filter.keep_alpha;
    c_.UNFUSED = draft.deterministic();
    c_.NEAREST_EVEN = draft.device().round_to_nearest;
  }

  void add_direct() {
    use_grid_or_factors(false);
    require_steps(filter_.kernel_h * (filter_.kernel_w + 1));
    dispatch("filter/direct", whole(), filter_.kernel_h * filter_.kernel_w);
  }

  void add_tiled() {
    use_grid_or_factors(false);
    const std::uint64_t chunks = c_.TILE_X / 4 + 2 * divide_up(c_.RADIUS_X, 4) + 1;
    require_shared(chunks * (c_.TILE_Y + 2 * c_.RADIUS_Y) * cell_bytes);
    dispatch("filter/tiled", whole(), filter_.kernel_h * filter_.kernel_w);
  }

  void add_patch() {
    require_radius(largest_patch_radius);
    use_grid_or_factors(true);
    dispatch("filter/patch", whole(), filter_.kernel_h * filter_.kernel_w);
  }

  void add_strip() {
    require_radius(largest_strip_radius);
    use_factors();
    dispatch("filter/strip", whole(), filter_.kernel_h + filter_.kernel_w);
  }

  void add_fused() {
    require_radius(largest_fused_radius);
    use_factors();
    require_shared((variant_.x + variant_.x / 8) * (c_.TILE_Y + 2 * c_.RADIUS_Y) * cell_bytes);
    c_.TILE_X = variant_.x * cell_;
    dispatch("filter/fused", whole(), filter_.kernel_h + filter_.kernel_w);
  }

  /// In bands of as many rows as the scratch has room for.
  void add_separable() {
    use_factors();
    const std::uint64_t row_bytes = divide_up(filter_.width, cell_) * cell_bytes;
    const std::uint64_t halo = filter_.kernel_h - 1;
    const auto bytes_of = [&](std::uint64_t rows) { return (rows + halo) * row_bytes; };
    std::uint64_t rows = filter_.height;
    while (rows > 1 && (bytes_of(rows) > max_indexed_bytes || !draft_.has_room(bytes_of(rows)))) {
      rows = divide_up(rows, 2);
    }
    require_within("the size of the row sums, in bytes,", bytes_of(rows), max_indexed_bytes);
    row_sums_ = draft_.allocate(bytes_of(rows));
    for (std::uint64_t top = 0; top < filter_.height; top += rows) {
      const Band band{static_cast<std::int64_t>(top), std::min(rows, filter_.height - top)};
      c_.TILE_X = variant_.x * variant_.part_x;
      c_.TILE_Y = variant_.threads / variant_.x;
      dispatch("filter/rows", {band.top - static_cast<std::int64_t>(halo / 2), band.rows + halo},
               filter_.kernel_w);
      c_.TILE_X = variant_.x * cell_;
      c_.TILE_Y = variant_.y;
      dispatch("filter/columns", band, filter_.kernel_h);
    }
  }

 private:
  [[nodiscard]] Band whole() const { return {0, filter_.height}; }

  [[noreturn]] void refuse(const std::string& why) const {
    throw Unsupported(variant_.name() + " " + why);
  }

  void require_radius(std::uint64_t largest) const {
    if (filter_.radius > largest) refuse("takes a radius of at most " + std::to_string(largest));
  }

  void require_shared(std::uint64_t bytes) const {
    const std::uint32_t available = draft_.device().max_shared_bytes;
    if (bytes <= available) return;
    refuse("needs " + std::to_string(bytes) +
           " bytes of shared memory for this kernel, and the device has " +
           std::to_string(available));
  }

  /// A thread's loops may add up to several of the device's longest.
  void require_steps(std::uint64_t steps) const {
    constexpr std::uint64_t loops = 7;
    require_within("the number of taps of one thread", steps,
                   loops * draft_.device().max_loop_steps);
  }

  void use_grid_or_factors(bool prefer_factors) {
    const bool may_factor = prefer_factors && filter_.factors && !draft_.deterministic();
    if (filter_.kind != FilterKind::custom || may_factor) return use_factors();
    use_weights(FilterConstants::GRID, filter_.weights);
  }

  void use_factors() {
    if (!filter_.factors) refuse("needs weights that are separable");
    std::vector<float> weights = filter_.factors->across;
    if (filter_.kind != FilterKind::custom) {
      weights.erase(weights.begin(), weights.begin() + c_.RADIUS_X);
      return use_weights(FilterConstants::SYMMETRIC, weights);
    }
    if (draft_.deterministic()) refuse("takes custom weights in fast mode only");
    weights.insert(weights.end(), filter_.factors->down.begin(), filter_.factors->down.end());
    use_weights(FilterConstants::FACTORS, weights);
  }

  void use_weights(std::uint32_t form, const std::vector<float>& weights) {
    c_.WEIGHTS = form;
    c_.WEIGHTS_IN_MEMORY = weights.size() > FilterConstants::INLINE_WEIGHTS;
    auto& words = c_.WEIGHTS_IN_MEMORY != 0 ? draft_.plan().table : inline_weights_;
    for (const float weight : weights) words.push_back(std::bit_cast<std::uint32_t>(weight));
    if (c_.WEIGHTS_IN_MEMORY != 0) weights_ = draft_.allocate(weights.size() * sizeof(float));
  }

  void dispatch(const char* shader, const Band& band, std::uint64_t taps) {
    const std::uint64_t tiles =
        divide_up(filter_.width, c_.TILE_X) * divide_up(band.rows, c_.TILE_Y);
    // The pitch of a single row is never used, and may be anything.
    const std::uint64_t pitch = filter_.height > 1 ? filter_.pitch / pixel_bytes : 0;
    // A tap costs a load and conversions besides its multiply-adds.
    constexpr double flops_a_tap = 32;
    Dispatch pass = make_dispatch(shader, tiles, c_,
                                  FilterArguments{.image = Address{operand_image},
                                                  .result = Address{operand_result},
                                                  .weights = weights_,
                                                  .row_sums = row_sums_,
                                                  .width = filter_.width,
                                                  .height = filter_.height,
                                                  .pitch = pitch,
                                                  .top = static_cast<std::uint32_t>(band.top),
                                                  .rows = band.rows});
    pass.flops = flops_a_tap * static_cast<double>(filter_.width * band.rows * taps);
    pass.words.insert(pass.words.end(), inline_weights_.begin(), inline_weights_.end());
    draft_.add({std::move(pass)});
  }

  Draft& draft_;
  const Filter& filter_;
  const FilterVariant& variant_;
  std::uint32_t cell_;  ///< Pixels.
  FilterConstants c_;
  std::vector<std::uint32_t> inline_weights_;
  Address weights_, row_sums_;
};

}  // namespace

void add_filter_passes(Draft& draft, const Filter& filter, const FilterVariant& variant) {
  FilterPasses passes(draft, filter, variant);
  switch (variant.method) {
    case FilterMethod::patch:
      return passes.add_patch();
    case FilterMethod::strip:
      return passes.add_strip();
    case FilterMethod::fused:
      return passes.add_fused();
    case FilterMethod::separable:
      return passes.add_separable();
    case FilterMethod::tiled:
      return passes.add_tiled();
    case FilterMethod::direct:
      return passes.add_direct();
  }
}

}  // namespace onegpu::planning
