// What the families on matrix units share. Their tiles count k in 16-bit elements: with 8-bit
// inputs a step takes twice as many terms.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "families/product_family.hpp"
#include "planning/packing.hpp"
#include "planning/tiling.hpp"

namespace onegpu::planning {

/// The form in which one product on matrix units may take these inputs, if there is one.
std::optional<Form> single_product_form(const InputTypes& types);

/// Whether no single product takes them without narrowing.
inline bool needs_split(const InputTypes& types) {
  return has_real_values(types) && !single_product_form({types.a, types.b});
}
/// Below this k, packing passes and parts of 22 bits gain nothing over plain f32.
inline constexpr std::uint64_t least_split_k = 128;

/// The form of split products.
inline constexpr Form high_and_low{.type = DType::f16, .planes = 2, .scaled = true};
/// Their speed against single ones: three products, and an add that is no matrix unit's.
inline constexpr double split_speed = 1 / 3.5;

class MatrixFamily : public ProductFamily {
 public:
  MatrixFamily(FamilyFacts facts, std::span<const Tile> tiles);

  [[nodiscard]] bool takes(const InputTypes& types) const override;
  [[nodiscard]] std::string device_obstacle(const Tile& tile, const InputTypes& types,
                                            const Capabilities& device) const override;
  [[nodiscard]] TileSpeed estimated_speed(const Tile& tile, const Capabilities& device) const final;

 protected:
  /// In which the loop reads inputs that the family takes.
  [[nodiscard]] virtual Form form(const InputTypes& types) const;
  /// At most. The tile's k counts terms. By default, that of a loop that stages both operands.
  [[nodiscard]] virtual std::uint32_t shared_bytes(const Tile& tile, const InputTypes& types,
                                                   const MatrixShape& fragment) const;
  /// Against a loop of the same tile with both operands in shared memory.
  [[nodiscard]] virtual double relative_speed() const { return 1; }
};

/// A family whose loop decodes block-quantised weights itself.
class DecodingFamily : public MatrixFamily {
 public:
  DecodingFamily(std::string_view name, std::string_view description, std::span<const Tile> tiles);

  [[nodiscard]] bool takes(const InputTypes& types) const override;
};

/// The fragment that a tile uses on a device that has no obstacle for it.
MatrixShape fragment_for(const Tile& tile, DType type, const Capabilities& device);

/// The shared memory through which a tile's sums leave.
std::uint32_t patch_bytes(const Tile& tile, const MatrixShape& fragment);
/// The shared memory of so many rows of a tile, whichever way their chunks lie.
std::uint32_t staged_rows_bytes(std::uint32_t rows, std::uint32_t k, DType type);
/// The same, with the chunks along k.
std::uint32_t staged_along_k_bytes(std::uint32_t rows, std::uint32_t k, const Form& form);

/// The loop of the module `shader`.TYPE.
Loop matrix_loop(const Draft& draft, const std::string& shader, const Tile& tile, DType type);

/// The product with block-quantised weights written out as a type that can become `form`.
Product with_dense_weights(Draft& draft, const Product& product, const Form& form);

/// The matrix as it is if it has that form, or else converted.
Packed in_form(Draft& draft, const View& matrix, const Form& form);

enum class Side { a, b };

/// Adds the pass that packs an operand as the loop's fragments. It has the loop's type, unless it
/// is a stored matrix that the pass converts.
Packed as_fragments(Draft& draft, Packed operand, Side side, const Tile& tile,
                    std::optional<DType> converted_to = {});

/// Adds the loop over `packed`, and the repair of `original` if its operands were scaled.
void add_matrix_product(Draft& draft, const Product& original, const Product& packed,
                        const Loop& loop);

}  // namespace onegpu::planning
