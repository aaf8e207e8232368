#include "ops/variant.hpp"

#include <algorithm>
#include <tuple>

namespace onegpu::ops {
namespace {

/// An upper limit, over all layouts, of what the engine's shader declares.
std::uint32_t shared_bytes(const Variant& variant, const Capabilities& device,
                           std::uint32_t fragment_rows) {
  const Tile& tile = variant.tile;
  const std::uint32_t threads = variant.threads(device);
  const std::uint32_t patches =
      (tile.m / tile.part_m) * (tile.n / tile.part_n) * fragment_rows * (tile.part_n + 4) * 4;
  switch (variant.family.engine) {
    case Engine::plain:
      return tile.k * (tile.m + tile.n + 4) * 4 + 16;
    case Engine::matrix:
      return std::max(patches, (tile.m + tile.n) * tile.k * 2 +
                                   16 * (std::max(tile.m, tile.k) + std::max(tile.n, tile.k)));
    case Engine::split:
      return std::max(patches, (tile.m + tile.n) * (tile.k * 4 + 16));
    case Engine::fragments:
      return patches;
    case Engine::streamed:
      return std::max(patches, 2 * (tile.n * tile.k * 2 + 16 * std::max(tile.n, tile.k)));
    case Engine::rows:
      return (threads * 8 + 128) * 4;
    default:
      return 0;
  }
}

std::string shortfall(std::string_view what, std::uint32_t needed, std::uint32_t available) {
  return "needs " + std::to_string(needed) + " " + std::string(what) + ", and the device has " +
         std::to_string(available);
}

}  // namespace

std::string Variant::name() const {
  std::string text(family.name);
  if (family.engine == Engine::flat || family.engine == Engine::fallback) return text;
  text += "-" + std::to_string(tile.m) + "x" + std::to_string(tile.n);
  return family.engine == Engine::depthwise ? text : text + "x" + std::to_string(tile.k);
}

bool Variant::packs_fragments() const {
  return family.engine == Engine::fragments || family.engine == Engine::streamed;
}

bool Variant::uses_matrix_units() const {
  return family.engine == Engine::matrix || family.engine == Engine::split || packs_fragments();
}

bool Variant::is_deterministic() const {
  return !uses_matrix_units() && family.engine != Engine::rows;
}

bool Variant::takes(DType type) const {
  return !uses_matrix_units() || (type == DType::f32) == (family.engine == Engine::split);
}

std::uint32_t Variant::threads(const Capabilities& device) const {
  if (tile.threads != 0) return tile.threads;
  const std::uint32_t parts = (tile.m / tile.part_m) * (tile.n / tile.part_n);
  return uses_matrix_units() ? parts * device.subgroup_size : parts;
}

std::optional<MatrixShape> Variant::fragment(const Capabilities& device, DType type) const {
  std::optional<MatrixShape> best;
  for (const MatrixShape& shape : device.matrix_shapes) {
    // Fragments are loaded from whole chunks of eight elements.
    const bool fits = shape.input == (type == DType::f32 ? DType::f16 : type) &&
                      (shape.m | shape.n | shape.k) % 8 == 0 && tile.part_m % shape.m == 0 &&
                      tile.part_n % shape.n == 0 && tile.k % (shape.k * (tile.ahead + 1)) == 0;
    if (fits && (!best || std::tie(shape.k, shape.n) > std::tie(best->k, best->n))) best = shape;
  }
  return best;
}

std::string Variant::obstacle(const Capabilities& device, DType type) const {
  const std::string type_name(onegpu::name(type));
  if (!takes(type)) return "does not take " + type_name;
  if (family.engine != Engine::fallback && !device.storage_16bit) return "needs 16-bit storage";
  const auto shape = fragment(device, type);
  if (uses_matrix_units()) {
    if (!shape || device.subgroup_size == 0) {
      return "needs cooperative matrices of " + (type == DType::f32 ? "f16" : type_name) +
             " with f32 sums";
    }
    const std::uint32_t chunks = 8 * device.subgroup_size;
    if (packs_fragments() && (shape->m * shape->k != chunks || shape->n * shape->k != chunks)) {
      return "needs fragments of eight elements a lane";
    }
  }
  if (threads(device) > device.max_workgroup_invocations) {
    return shortfall("threads a workgroup", threads(device), device.max_workgroup_invocations);
  }
  const std::uint32_t shared = shared_bytes(*this, device, shape ? shape->m : 0);
  if (shared > device.max_shared_bytes) {
    return shortfall("bytes of shared memory", shared, device.max_shared_bytes);
  }
  return {};
}

VariantInfo Variant::info(const Capabilities& device) const {
  VariantInfo result{.name = name(),
                     .family = std::string(family.name),
                     .description = std::string(family.description),
                     .deterministic = is_deterministic(),
                     .matrix_units = uses_matrix_units()};
  for (const DType type : {DType::f32, DType::f16, DType::bf16}) {
    if (takes(type)) result.dtypes.push_back(type);
  }
  const auto runs = [&](DType type) { return obstacle(device, type).empty(); };
  if (std::ranges::none_of(result.dtypes, runs)) {
    result.unavailable_reason = obstacle(device, result.dtypes.front());
  }
  return result;
}

}  // namespace onegpu::ops
