#include "filter/planner.hpp"

namespace onegpu::planning {
namespace {

struct MethodText {
  const char* name;
  const char* description;
};

constexpr std::array<MethodText, 6> methods{{
    {"patch", "a patch and its halo in each thread's registers; for small kernels"},
    {"strip", "a thread walks down four columns, with their open sums in registers"},
    {"fused", "a row pass and a column pass in one dispatch, through shared memory"},
    {"separable", "a row pass feeds a column pass through an f32 image in scratch"},
    {"tiled", "a tile and its halo in shared memory, and every tap of several pixels a thread"},
    {"direct", "one thread a pixel, and every tap from memory; for any device"},
}};

const MethodText& text_of(FilterMethod method) {
  return methods.at(static_cast<std::size_t>(method));
}

using enum FilterMethod;

bool has_unaligned_rows(const Filter& filter) { return !filter.has_aligned_rows(); }

/// Strips are long, so only a large image has enough of them. At a small radius a patch is as good.
bool is_worth_strips(const Filter& filter) {
  constexpr std::uint64_t fewest_pixels = 6'000'000;
  return filter.radius >= 3 && filter.has_aligned_rows() &&
         filter.width * filter.height >= fewest_pixels;
}

// clang-format off
constexpr std::array table{
    FilterVariant{.method = strip,     .x = 256, .y = 64, .threads = 64, .chosen_below = {5, 5}, .suits = is_worth_strips},
    FilterVariant{.method = patch,     .x = 128, .y = 16, .part_x = 1, .part_y = 16, .threads = 128, .chosen_below = {2, 2}, .suits = has_unaligned_rows},
    FilterVariant{.method = patch,     .x = 128, .y = 32, .part_x = 4, .part_y = 8, .threads = 128, .chosen_below = {4, 4}},
    FilterVariant{.method = fused,     .x = 16,  .y = 32, .part_x = 8, .part_y = 4, .threads = 128, .chosen_below = {9, 12}},
    FilterVariant{.method = fused,     .x = 16,  .y = 96, .part_x = 8, .part_y = 6, .threads = 256, .chosen_below = {24, 12}},
    FilterVariant{.method = separable, .x = 32,  .y = 32, .part_x = 8, .part_y = 8, .threads = 128},
    FilterVariant{.method = tiled,     .x = 64,  .y = 16, .part_x = 8, .threads = 128},
    FilterVariant{.method = direct,    .x = 32,  .y = 4,  .threads = 128},
};
// clang-format on

}  // namespace

std::span<const FilterVariant> filter_table() { return table; }

std::string FilterVariant::name() const {
  std::string family = text_of(method).name;
  if (method == direct || method == separable) return family;
  return family + "-" + std::to_string(x) + "x" + std::to_string(y);
}

VariantInfo FilterVariant::info(const Capabilities& device) const {
  VariantInfo result{.name = name(),
                     .family = text_of(method).name,
                     .description = text_of(method).description,
                     .dtypes = {DType::f32},
                     .deterministic = true};
  if (threads > device.max_workgroup_invocations) {
    result.unavailable_reason = "needs " + std::to_string(threads) +
                                " threads a workgroup, and the device has " +
                                std::to_string(device.max_workgroup_invocations);
  }
  return result;
}

}  // namespace onegpu::planning
