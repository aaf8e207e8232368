#include "filter/passes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "onegpu/detail/rounding.hpp"

namespace onegpu::planning {
namespace {

bool has_far_border(const Filter& filter) {
  const bool repeats = filter.border == Border::reflect || filter.border == Border::wrap;
  return repeats && (filter.radius_x() >= filter.width || filter.radius_y() >= filter.height);
}

/// One of the forms in shaders/filter/constants.inc, and the weights in it.
std::pair<std::uint32_t, std::vector<float>> weights_of(const Filter& filter, Weights custom) {
  if (filter.kind != FilterKind::custom) {
    const auto& all = filter.axis == FilterAxis::y ? filter.factors->down : filter.factors->across;
    return {FilterConstants::SYMMETRIC, {all.begin() + filter.radius, all.end()}};
  }
  if (custom == Weights::grid) return {FilterConstants::GRID, filter.weights};
  std::vector<float> both = filter.factors->across;
  both.insert(both.end(), filter.factors->down.begin(), filter.factors->down.end());
  return {FilterConstants::FACTORS, both};
}

double instructions(const Draft& draft, const Filter& filter, const ThreadWork& work) {
  const Profile& profile = draft.cost().profile();
  const bool has_bytes = filter.pixel == Pixel::rgba8;
  const double arithmetic = work.taps * (has_bytes ? 4 : 1) * (draft.deterministic() ? 2 : 1);
  const double conversions = work.pixels_read * profile.unpack_instructions +
                             work.pixels_written * profile.pack_instructions;
  return arithmetic + work.accesses * profile.access_instructions + (has_bytes ? conversions : 0) +
         (has_far_border(filter) ? work.pixels_read * profile.far_border_instructions : 0);
}

double cycles(const Draft& draft, const Filter& filter, const FilterPass& pass, const Band& band,
              std::uint64_t workgroups) {
  const Profile& profile = draft.cost().profile();
  TileSpeed speed = draft.cost().speed();
  if (pass.shared_bytes != 0) {
    const double fitting = std::floor(profile.shared_bytes_per_unit / real(pass.shared_bytes));
    speed.resident = std::min(speed.resident, std::max(fitting, 1.0));
  }
  const double all = instructions(draft, filter, pass.work);
  const std::uint64_t other_side = pass.row_sums ? cell_bytes / filter.cell() : pixel_bytes;
  return draft.cost().tiles({.workgroups = real(workgroups),
                             .outputs = real(pass.threads),
                             .steps = pass.work.waits,
                             .step_k = all / pass.work.waits,
                             .gathering = pass.work.scattered * profile.access_instructions / all,
                             .bytes = real(filter.width * band.rows * (pixel_bytes + other_side))},
                            speed);
}

}  // namespace

FilterPasses::FilterPasses(Draft& draft, const Filter& filter, Weights weights)
    : draft_(draft), filter_(filter) {
  const auto [form, values] = weights_of(filter, weights);
  const bool in_memory = values.size() > FilterConstants::INLINE_WEIGHTS;
  constants_ = {.PIXEL = filter.pixel,
                .BORDER = filter.border,
                .FAR_BORDER = has_far_border(filter),
                .ALIGNED = filter.has_aligned_rows(),
                .KEEP_ALPHA = filter.keep_alpha,
                .WEIGHTS = form,
                .WEIGHTS_IN_MEMORY = in_memory,
                .RADIUS_X = filter.radius_x(),
                .RADIUS_Y = filter.radius_y(),
                .UNFUSED = draft.deterministic(),
                .NEAREST_EVEN = draft.device().round_to_nearest,
                .SETS_ALPHA = filter.set_alpha.has_value(),
                .ALPHA = filter.set_alpha.value_or(0)};
  auto& words = in_memory ? draft.plan().table : inline_weights_;
  for (const float value : values) words.push_back(std::bit_cast<std::uint32_t>(value));
  if (!in_memory) return;
  weights_ = draft.allocate(values.size() * sizeof(float));
  // The first pass waits for the copy of the table.
  draft.plan().estimated_cycles += draft.cost().barrier();
}

void FilterPasses::add(const FilterPass& pass) {
  require_shared_bytes(pass.shared_bytes, draft_.device());
  constants_.THREADS = pass.threads;
  constants_.TILE_X = pass.n;
  constants_.TILE_Y = pass.m;
  constants_.PART_X = pass.part_n;
  constants_.PART_Y = pass.part_m;
  const Band band = pass.band.value_or(Band{0, filter_.height});
  const std::uint64_t tiles = divide_up(filter_.width, pass.n) * divide_up(band.rows, pass.m);
  // The pitch of a single row is never used, and may be anything.
  const std::uint64_t pitch = filter_.height > 1 ? filter_.pitch / pixel_bytes : 0;
  Dispatch dispatch = make_dispatch(pass.shader, tiles, constants_,
                                    FilterArguments{.image = Address{image_index},
                                                    .result = Address{result_index},
                                                    .weights = weights_,
                                                    .row_sums = pass.row_sums.value_or(Address{}),
                                                    .width = filter_.width,
                                                    .height = filter_.height,
                                                    .pitch = pitch,
                                                    .top = static_cast<std::uint32_t>(band.top),
                                                    .rows = band.rows});
  dispatch.words.insert(dispatch.words.end(), inline_weights_.begin(), inline_weights_.end());
  // A tap costs a load and conversions besides its multiply-adds.
  constexpr double flops_a_tap = 32;
  dispatch.flops = flops_a_tap * real(filter_.width * band.rows * pass.taps_a_pixel);
  draft_.add({std::move(dispatch), cycles(draft_, filter_, pass, band, tiles)});
}

}  // namespace onegpu::planning
