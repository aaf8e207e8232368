// What the families for NVIDIA's Hopper share. Their loops are CUDA C++, in shaders/hopper, and the
// passes around them are the GLSL ones.
#pragma once

#include <string>

#include "families/matrix_units.hpp"

namespace onegpu::planning {

class HopperFamily : public ProductFamily {
 public:
  HopperFamily(FamilyFacts facts, std::span<const Tile> tiles);

  [[nodiscard]] std::string device_obstacle(const Tile& tile, const InputTypes& types,
                                            const Capabilities& device) const final;
  [[nodiscard]] bool is_candidate(const Tile& tile, const Product& product) const override;
  [[nodiscard]] TileSpeed estimated_speed(const Tile& tile, const Capabilities& device) const final;

 protected:
  /// Of a compute unit, in multiply-adds of 16-bit terms a cycle.
  [[nodiscard]] virtual double rate(const Tile& tile) const = 0;
};

/// The loop of the module hopper/`kernel`.ROWSxCOLUMNS, over operands of that type.
Loop hopper_loop(const Draft& draft, const std::string& kernel, Tile tile, DType type);

const ProductFamily& hopper_matrix();
const ProductFamily& hopper_split();
const ProductFamily& hopper_blocks();

}  // namespace onegpu::planning
