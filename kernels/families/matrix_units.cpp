#include "families/matrix_units.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "families/plain.hpp"
#include "onegpu/detail/rounding.hpp"

namespace onegpu::planning {
namespace {

/// The tile with its k in terms of this type.
Tile in_terms_of(DType type, Tile tile) {
  tile.k = tile.k * 2 / size_of(type);
  tile.part_k = tile.part_k * 2 / size_of(type);
  return tile;
}

/// The largest of the device's fragments that divides the tile, whose k counts terms.
std::optional<MatrixShape> fragment_of(const Tile& tile, DType type, const Capabilities& device) {
  const std::uint32_t slices_at_once = overlaps(tile.schedule) ? 2 : 1;
  std::optional<MatrixShape> best;
  for (const MatrixShape& shape : device.matrix_shapes) {
    // Fragments are loaded from whole chunks, whichever way those lie.
    const bool fits = shape.input == type && (shape.m | shape.n | shape.k) % chunk_of(type) == 0 &&
                      tile.part_m % shape.m == 0 && tile.part_n % shape.n == 0 &&
                      tile.part_k % (shape.k * slices_at_once) == 0;
    if (fits && (!best || std::tie(shape.k, shape.n) > std::tie(best->k, best->n))) best = shape;
  }
  return best;
}

std::string why_no_fragment(DType type, const Capabilities& device) {
  std::string offered;
  for (const MatrixShape& shape : device.matrix_shapes) {
    if (shape.input != type) continue;
    offered += (offered.empty() ? "" : ", ") + std::to_string(shape.m) + "x" +
               std::to_string(shape.n) + "x" + std::to_string(shape.k);
  }
  const std::string matrices = "cooperative matrices of " + std::string(name(type));
  if (!offered.empty()) {
    return "needs " + matrices + " that divide its tile and are whole runs of 16 bytes each way, " +
           "and the device has " + offered;
  }
  if (ONEGPU_MATRIX_KERNELS == 0) return "needs " + matrices + ", which this build leaves out";
  return "needs " + matrices + " with " + (is_integer(type) ? "32-bit" : "f32") + " sums";
}

/// Makes a dispatch one for the matrix units that the tile uses.
void use_matrix_units(Dispatch& dispatch, const MatrixShape& shape, std::uint32_t subgroup) {
  write(MatrixUnit{subgroup, shape.m, shape.n, shape.k}, dispatch);
  dispatch.kernel.subgroup_size = subgroup;
}

FamilyFacts on_matrix_units(FamilyFacts facts) {
  facts.matrix_units = true;
  return facts;
}

}  // namespace

std::optional<Form> single_product_form(const InputTypes& types) {
  const bool is_narrow = size_of(types.a) < size_of(DType::f32);
  if (is_narrow && (types.b == types.a || is_block(types.b))) return Form{types.a};
  switch (types.narrow_to) {
    case Narrowing::f16:
    case Narrowing::q8:
      return Form{DType::f16};
    case Narrowing::bf16:
      return Form{DType::bf16};
    case Narrowing::tf32:
      return Form{.type = DType::f16, .scaled = true};
    default:
      return std::nullopt;
  }
}

MatrixFamily::MatrixFamily(FamilyFacts facts, std::span<const Tile> tiles)
    : ProductFamily(on_matrix_units(facts), tiles) {}

bool MatrixFamily::takes(const InputTypes& types) const {
  return single_product_form(types).has_value();
}

Form MatrixFamily::form(const InputTypes& types) const { return *single_product_form(types); }

std::string MatrixFamily::device_obstacle(const Tile& tile, const InputTypes& types,
                                          const Capabilities& device) const {
  const Form operands = form(types);
  const Tile step = in_terms_of(operands.type, tile);
  const auto shape = fragment_of(step, operands.type, device);
  if (!shape) return why_no_fragment(operands.type, device);
  return unmet({.threads = step.parts() * device.subgroup_size,
                .shared_bytes = shared_bytes(step, types, *shape),
                .pinned_subgroups = true},
               device);
}

std::uint32_t MatrixFamily::shared_bytes(const Tile& tile, const InputTypes& types,
                                         const MatrixShape& fragment) const {
  return std::max(patch_bytes(tile, fragment),
                  staged_rows_bytes(tile.m, tile.k, form(types).type) +
                      staged_rows_bytes(tile.n, tile.k, form(types).type));
}

TileSpeed MatrixFamily::estimated_speed(const Tile& tile, const Capabilities& device) const {
  // A subgroup is bound by its loads. The factor is half an H100's, and a CPU emulates the units.
  const double terms_a_load = 1.0 * tile.part_m * tile.part_n / (tile.part_m + tile.part_n);
  const double rate = device.is_cpu ? 2 : 14 * terms_a_load;
  const std::uint32_t lanes = std::max(device.subgroup_size, 1U);
  return {.rate = rate * relative_speed(),
          .resident =
              estimated_residents(tile.parts() * lanes, tile.part_m * tile.part_n / lanes, device)};
}

DecodingFamily::DecodingFamily(std::string_view name, std::string_view description,
                               std::span<const Tile> tiles)
    : MatrixFamily({.name = name, .description = description, .needs_block_weights = true}, tiles) {
}

bool DecodingFamily::takes(const InputTypes& types) const {
  return is_block(types.b) && MatrixFamily::takes(types) && !form(types).scaled;
}

MatrixShape fragment_for(const Tile& tile, DType type, const Capabilities& device) {
  return *fragment_of(in_terms_of(type, tile), type, device);
}

std::uint32_t patch_bytes(const Tile& tile, const MatrixShape& fragment) {
  return tile.parts() * fragment.m * (tile.part_n + 4) * 4;
}

std::uint32_t staged_along_k_bytes(std::uint32_t rows, std::uint32_t k, const Form& form) {
  return rows * (bytes_of(form.type, k) * form.planes + chunk_bytes);
}

std::uint32_t staged_rows_bytes(std::uint32_t rows, std::uint32_t k, DType type) {
  return std::max(staged_along_k_bytes(rows, k, {type}), staged_along_k_bytes(k, rows, {type}));
}

Loop matrix_loop(const Draft& draft, const std::string& shader, const Tile& tile, DType type) {
  const Capabilities& device = draft.device();
  const Tile step = in_terms_of(type, tile);
  TileSpeed speed = draft.cost().speed();
  speed.rate *= 1.0 * step.k / tile.k;
  return {.shader = shader + "." + std::string(name(type)),
          .tile = step,
          .threads = step.parts() * device.subgroup_size,
          .speed = speed,
          // Where the loops over fragments stay rolled, their turns count too.
          .longest_k = device.max_loop_steps / 8,
          .placing = Placing::known_layer,
          .gathering = &Profile::matrix_gathering,
          .complete = [shape = fragment_for(tile, type, device), subgroup = device.subgroup_size](
                          Dispatch& dispatch) { use_matrix_units(dispatch, shape, subgroup); }};
}

Product with_dense_weights(Draft& draft, const Product& product, const Form& form) {
  return with_weights_decoded(draft, product, form.scaled ? DType::f32 : form.type);
}

Packed in_form(Draft& draft, const View& matrix, const Form& form) {
  if (matrix.type == form.type && !form.scaled) return {matrix};
  return as_planes(draft, matrix, form);
}

Packed as_fragments(Draft& draft, Packed operand, Side side, const Tile& tile,
                    std::optional<DType> converted_to) {
  const DType type = converted_to.value_or(operand.view.type);
  const bool converts = type != operand.view.type;
  const View source = converts ? along_k(operand.view) : operand.view;
  const Tile step = in_terms_of(type, tile);
  const std::uint64_t part = side == Side::a ? step.part_m : step.part_n;
  View& target = operand.view;
  target.layout = matrix_in(Order::fragments);
  target.type = type;
  target.aligned = true;
  target.ld = round_up(source.k, step.k);
  // The loop loads ahead, so up to one step past the end.
  const std::uint64_t elements =
      round_up(source.rows, side == Side::a ? step.m : step.n) * target.ld + part * step.k;
  target.stride = source.matrices > 1 ? elements : 0;
  target.address = allocate_for(draft, source, bytes_of(type, elements));

  const std::uint32_t subgroup = draft.device().subgroup_size;
  const std::uint64_t block_k = std::uint64_t{4} * chunk_of(type);
  PackingPass pass = packing_interface(source, target);
  pass.BLOCK_ROWS = part;
  pass.BLOCK_K = block_k;
  Dispatch dispatch = make_dispatch(
      (converts ? "packing/converted_fragments." : "packing/fragments.") + std::string(name(type)),
      divide_up(source.rows, part) * (target.ld / block_k) * source.matrices,
      draft.execution(std::uint64_t{4} * subgroup), FragmentSide{side == Side::b}, pass);
  use_matrix_units(dispatch, fragment_for(tile, type, draft.device()), subgroup);
  operand.passes.push_back(
      {std::move(dispatch), draft.cost().streaming(source.bytes() + target.bytes())});
  return operand;
}

void add_matrix_product(Draft& draft, const Product& original, const Product& packed,
                        const Loop& loop) {
  add_tiles(draft, packed, loop);
  add_repair(draft, original, packed);
}

}  // namespace onegpu::planning
