// The families of routed experts that run the loop of a dense family, with tiles of their own.
#include <algorithm>
#include <array>

#include "experts/families.hpp"
#include "experts/passes.hpp"
#include "families/families.hpp"
#include "families/matrix_units.hpp"
#include "families/plain.hpp"

namespace onegpu::planning {
namespace {

using enum Schedule;

constexpr auto plain_tiles = std::to_array<Tile>({
    {.m = 64, .n = 128, .k = 8, .part_m = 8, .part_n = 8, .schedule = overlapped},
    {.m = 16, .n = 64, .k = 16, .part_m = 4, .part_n = 4, .schedule = overlapped},
});

constexpr auto rows_tiles = std::to_array<Tile>({
    {.m = 1, .n = 8, .k = 256, .part_n = 2, .part_k = 32},
    {.m = 4, .n = 16, .k = 256, .part_n = 4, .part_k = 8},
});

constexpr auto block_rows_tiles = std::to_array<Tile>({
    {.m = 1, .n = 16, .k = 1024, .part_m = 1, .part_n = 4, .part_k = 32},
    {.m = 4, .n = 16, .k = 1024, .part_m = 4, .part_n = 4, .part_k = 32},
});

constexpr auto block_dots_tiles = std::to_array<Tile>({
    {.m = 1, .n = 32, .k = 1024, .part_m = 1, .part_n = 1, .part_k = 128, .schedule = overlapped},
    {.m = 1, .n = 16, .k = 2048, .part_m = 1, .part_n = 2, .part_k = 64},
    {.m = 2, .n = 32, .k = 2048, .part_m = 2, .part_n = 4, .part_k = 64},
});

constexpr auto matrix_tiles = std::to_array<Tile>({
    {.m = 128, .n = 96, .k = 64, .part_m = 64, .part_n = 48, .schedule = short_late_fetch},
    {.m = 48, .n = 128, .k = 64, .part_m = 48, .part_n = 32, .schedule = overlapped},
    {.m = 16, .n = 64, .k = 128, .part_m = 16, .part_n = 16, .schedule = two_banks},
});

FamilyFacts routed_facts(FamilyFacts facts, std::string_view name) {
  facts.name = name;
  facts.needs_experts = true;
  return facts;
}

/// add_tiles() sees the product's routes, so the dense family's passes serve unless they pack B.
class Routed : public ProductFamily {
 public:
  Routed(std::string_view name, const ProductFamily& dense, std::span<const Tile> tiles)
      : ProductFamily(routed_facts(dense.facts(), name), tiles), dense_(dense) {}

  [[nodiscard]] bool takes(const InputTypes& types) const override { return dense_.takes(types); }
  [[nodiscard]] std::string device_obstacle(const Tile& tile, const InputTypes& types,
                                            const Capabilities& device) const final {
    Capabilities rest = device;
    rest.max_shared_bytes -= std::min(own_shared_bytes(tile, types), device.max_shared_bytes);
    return dense_.device_obstacle(tile, types, rest);
  }
  [[nodiscard]] std::string shape_obstacle(const Tile& tile, const Product& product) const final {
    return dense_.shape_obstacle(tile, product);
  }
  [[nodiscard]] TileSpeed estimated_speed(const Tile& tile,
                                          const Capabilities& device) const final {
    return dense_.estimated_speed(tile, device);
  }
  [[nodiscard]] bool is_candidate(const Tile& tile, const Product& product) const final {
    return reads_experts_once(tile, product);
  }
  void add_passes(Draft& draft, const Tile& tile, const Product& product) const override {
    dense_.add_passes(draft, tile, product);
  }

 protected:
  /// Beyond that of the dense loop.
  [[nodiscard]] virtual std::uint32_t own_shared_bytes(const Tile& tile,
                                                       const InputTypes& /*types*/) const {
    return routes_bytes(tile);
  }

 private:
  const ProductFamily& dense_;
};

class RoutedPlain final : public Routed {
 public:
  using Routed::Routed;

  void add_passes(Draft& draft, const Tile& tile, const Product& product) const override {
    add_decoding_tiles(draft, product, plain_loop(draft, tile, product));
  }

 private:
  [[nodiscard]] std::uint32_t own_shared_bytes(const Tile& tile,
                                               const InputTypes& types) const override {
    return routes_bytes(tile) + code_book_bytes(types.b);
  }
};

class RoutedMatrix final : public MatrixFamily {
 public:
  RoutedMatrix()
      : MatrixFamily(routed_facts(gemm_matrix().facts(), "routed-matrix"), matrix_tiles) {}

  [[nodiscard]] bool takes(const InputTypes& types) const override {
    return MatrixFamily::takes(types) && !form(types).scaled && form(types).type == types.b;
  }
  void add_passes(Draft& draft, const Tile& tile, const Product& product) const override {
    const DType type = product.b.type;
    gemm_matrix().add_passes(
        draft, tile,
        product.a.type == type ? product : with_rows_converted(draft, product, type, tile.k));
  }

 private:
  [[nodiscard]] std::uint32_t shared_bytes(const Tile& tile, const InputTypes& types,
                                           const MatrixShape& fragment) const override {
    const std::uint32_t staged = staged_along_k_bytes(tile.m, tile.k, form(types)) +
                                 staged_rows_bytes(tile.n, tile.k, types.b);
    return std::max(staged, patch_bytes(tile, fragment)) + routes_bytes(tile);
  }
};

}  // namespace

const ProductFamily& routed_plain() {
  static const RoutedPlain family("routed-plain", gemm_plain(), plain_tiles);
  return family;
}

const ProductFamily& routed_rows() {
  static const Routed family("routed-rows", gemm_rows(), rows_tiles);
  return family;
}

const ProductFamily& routed_block_rows() {
  static const Routed family("routed-block-rows", gemm_block_rows(), block_rows_tiles);
  return family;
}

const ProductFamily& routed_block_dots() {
  static const Routed family("routed-block-dots", gemm_block_dots(), block_dots_tiles);
  return family;
}

const ProductFamily& routed_matrix() {
  static const RoutedMatrix family;
  return family;
}

}  // namespace onegpu::planning
