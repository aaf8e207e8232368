// The loop of `matrix` for convolutions: on the tensors where they lie, or after passes that pack
// them.
#include <algorithm>
#include <utility>

#include "families/conv_units.hpp"
#include "families/families.hpp"
#include "planning/window_packing.hpp"

namespace onegpu::planning {
namespace {

class Staging : public ConvMatrixFamily {
 public:
  using ConvMatrixFamily::ConvMatrixFamily;

 protected:
  /// `read` is `original` as the loop is to read it.
  void add_loop(Draft& draft, const char* shader, const Tile& named, Product original, Product read,
                Placing placing) const {
    const InputTypes types = original.types();
    const Tile tile = oriented(*this, named, original, draft.device());
    if (stores_along_filters(original)) {
      original = turned(original);
      read = turned(read);
    }
    Loop loop = matrix_loop(draft, shader, tile, form(types).type);
    loop.placing = placing;
    add_matrix_product(draft, original, read, loop);
  }
};

class InPlace : public Staging {
 public:
  InPlace()
      : Staging({.name = "matrix",
                 .description = "implicit GEMM on cooperative matrices, straight from the tensors"},
                {
                    {128, 128, 32, 64, 64, OVERLAPPED},
                    {64, 192, 32, 64, 48, OVERLAPPED},
                    {64, 64, 32, 32, 32, SIMPLE},
                    {16, 128, 32, 16, 32, SIMPLE},
                }) {}

  void add_passes(Draft& draft, const Tile& tile, const Product& product) const override {
    const char* shader = tile.schedule == SIMPLE ? "conv/matrix_simple" : "conv/matrix_overlapped";
    add_loop(draft, shader, tile, product, in_cache_order(product, tile), Placing::known_rows);
  }
};

class AfterPacking : public Staging {
 public:
  AfterPacking(FamilyFacts facts, Placing placing, std::vector<Tile> tiles)
      : Staging(facts, std::move(tiles)), placing_(placing) {}

  [[nodiscard]] bool takes(const InputTypes& types) const override {
    return single_product_form(types).has_value();
  }
  [[nodiscard]] std::string shape_obstacle(const Tile& /*tile*/,
                                           const Product& product) const override {
    return makes_pixels(product) ? "" : "does not compute the gradient of the weights";
  }
  void add_passes(Draft& draft, const Tile& tile, const Product& product) const final {
    add_phases(draft, tile, {&product, 1});
  }
  void add_phases(Draft& draft, const Tile& tile, std::span<const Product> phases) const final {
    const std::vector<Product> packed =
        add_window_packing(draft, phases, form(phases.front().types()), tile.k);
    const char* shader = tile.schedule >= OVERLAPPED ? "conv/packed_overlapped" : "conv/packed";
    draft.add_side_by_side(phases.size(), [&](std::size_t i) {
      add_loop(draft, shader, tile, phases[i], packed[i], placing_);
    });
  }

 private:
  Placing placing_;
};

/// As the family of GEMM that has this name.
class Split : public AfterPacking {
 public:
  Split()
      : AfterPacking({.name = "split", .description = gemm_split().facts().description},
                     Placing::known_layer,
                     {
                         {144, 96, 32, 48, 24, OVERLAPPED_LATE_FETCH},
                         {128, 96, 32, 32, 48, OVERLAPPED_LATE_FETCH},
                         {128, 96, 16, 64, 48, SIMPLE},
                         {96, 128, 16, 48, 64, SIMPLE},
                         {64, 128, 16, 64, 32, SIMPLE},
                         {32, 128, 16, 32, 32, SIMPLE},
                     }) {}

  [[nodiscard]] bool takes(const InputTypes& types) const override {
    return gemm_split().takes(types);
  }
  [[nodiscard]] bool is_candidate(const Tile& tile, const Product& product) const override {
    return gemm_split().is_candidate(tile, product);
  }

 protected:
  [[nodiscard]] Form form(const InputTypes& /*types*/) const override { return high_and_low; }
  [[nodiscard]] std::uint32_t shared_bytes(const Tile& tile, const Form& form,
                                           const MatrixShape& fragment) const override {
    return std::max(patch_bytes(tile, fragment),
                    staged_along_k_bytes(tile.m + tile.n, tile.k, form));
  }
  [[nodiscard]] double relative_speed() const override { return split_speed; }
};

}  // namespace

const Family& conv_matrix() {
  static const InPlace family;
  return family;
}

const Family& conv_packed() {
  static const AfterPacking family(
      {.name = "packed",
       .description =
           "implicit GEMM on cooperative matrices, after a pass that interleaves eight channels"},
      Placing::known_rows,
      {
          {128, 128, 32, 64, 64, OVERLAPPED},
          {128, 96, 64, 64, 48, SHORT_LATE_FETCH},
          {128, 96, 32, 64, 48, OVERLAPPED},
          {64, 128, 32, 64, 32, SHORT},
          {96, 128, 32, 48, 64, SHORT},
          {64, 64, 64, 32, 32, TWO_BANKS},
          {32, 128, 32, 32, 32, SIMPLE},
          {16, 128, 32, 16, 32, SIMPLE},
      });
  return family;
}

const Family& conv_split() {
  static const Split family;
  return family;
}

}  // namespace onegpu::planning
