#include "import/ggml/products.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace onegpu::app::ggml {
namespace {

const Sizes no_permutation{0, 1, 2, 3};

/// The strides of a tensor of these sizes, innermost first, as the test stores it.
Sizes strides_of(Sizes sizes, const Parameters& test) {
  const Sizes order = test.has("per") ? test.list("per", rank) : no_permutation;
  if (!std::ranges::is_permutation(order, no_permutation))
    throw InputError("per is no permutation");
  // The operands are views of longer rows: k_v long, or in older releases twice k.
  if (order == no_permutation) {
    sizes[0] = std::max(sizes[0] * (test.size_or("v", 0) != 0 ? 2 : 1), test.size_or("k_v", 0));
  }
  Sizes strides(rank);
  std::uint64_t stride = 1;
  for (const std::uint64_t axis : order) {
    strides[axis] = stride;
    stride = checked_product(stride, sizes[axis]);
  }
  return strides;
}

void transpose(Operand& operand) {
  std::swap(operand.sizes[0], operand.sizes[1]);
  std::swap(operand.strides[0], operand.strides[1]);
}

/// ggml's a, the weights, and its b, the activations.
std::vector<Operand> operands_of_test(const Parameters& test, bool is_outer) {
  const std::uint64_t k = test.size("k");
  const Sizes batch = test.has("bs") ? test.list("bs", 2) : Sizes{1, 1};
  const Sizes shared = test.has("nr") ? test.list("nr", 2) : Sizes{1, 1};
  const auto operand = [&](std::string_view type, Sizes sizes, bool k_is_outer) {
    if (k_is_outer) std::swap(sizes[0], sizes[1]);
    return Operand{logged_type(test.text(type)), sizes, strides_of(sizes, test)};
  };
  const bool trans_b = test.size_or("trans_b", 0) != 0;
  std::vector<Operand> operands{
      operand("type_a", {k, test.size("m"), batch[0], batch[1]}, is_outer),
      operand("type_b", {k, test.size("n"), batch[0] * shared[0], batch[1] * shared[1]},
              is_outer && !trans_b)};
  if (trans_b) transpose(operands[1]);
  return operands;
}

/// A node may ask for more precision, as a test does whose values are beyond f16.
RowTypes types_of(const Parameters& test, DType activations, DType weights, std::uint64_t rows) {
  enum : std::int32_t { f32 = 10, bf16 = 15, f16 = 20 };   // ggml_prec
  enum : std::size_t { of_sums = 0, of_activations = 3 };  // In op_params.
  constexpr float largest_f16 = 65504;
  RowTypes types = product_types(activations, weights, rows);
  const std::int32_t asked =
      test.real_or("amax", 1) > largest_f16 ? f32 : test.op_param(of_activations);
  if (test.op_param(of_sums) == f32 || asked == f32 || asked == bf16) types.accumulate = DType::f32;
  if (activations != DType::f32) return types;
  if (asked == f32) types.narrow_to = Narrowing::none;
  if (asked == bf16) types.narrow_to = Narrowing::bf16;
  if (asked == f16 && types.narrow_to == Narrowing::q8) types.narrow_to = Narrowing::f16;
  return types;
}

struct RoutedProduct {
  DType activations = DType::f32, weights = DType::f32;
  std::uint64_t tokens = 1, n = 0, k = 0, experts = 0, used = 0;
  bool a_per_expert = false;
};

RoutedProduct routed_product_of(const Parameters& test) {
  if (test.is_of_a_graph()) {
    const std::vector<Operand> sources = test.sources(3);
    const Sizes& weights = sources[0].sizes;
    const Sizes& ids = sources[2].sizes;
    return {sources[1].type, sources[0].type, ids[1], weights[1],
            weights[0],      weights[2],      ids[0], sources[1].sizes[1] > 1};
  }
  RoutedProduct product{.activations = logged_type(test.text("type_b")),
                        .weights = logged_type(test.text("type_a")),
                        .n = test.size("m"),
                        .k = test.size("k")};
  if (test.has("n_expert")) {  // A line of the Vulkan log.
    product.tokens = test.has("bs") ? test.list("bs", 2)[0] : 1;
    product.experts = test.size("n_expert");
    product.used = test.size("n");
  } else {
    product.tokens = test.size("n");
    product.experts = test.size("n_mats");
    product.used = test.size("n_used");
    product.a_per_expert = test.size("b") == 0;
  }
  return product;
}

}  // namespace

RowTypes product_types(DType activations, DType weights) {
  RowTypes types{activations, weights};
  if (activations != DType::f32) return types;
  types.narrow_to = weights == DType::bf16 ? Narrowing::bf16 : Narrowing::f16;
  if (traits(weights).block_elements > 1) types.narrow_to = Narrowing::q8;
  return types;
}

RowTypes product_types(DType activations, DType weights, std::uint64_t rows) {
  constexpr std::uint64_t most_rows_as_vectors = 8;
  RowTypes types = product_types(activations, weights);
  const bool has_f16_tiles = weights == DType::f16 || traits(weights).block_elements > 1;
  if (rows > most_rows_as_vectors && has_f16_tiles) types.accumulate = DType::f16;
  return types;
}

/// MUL_MAT sums over the innermost axis of both, and OUT_PROD over the next. Each matrix of a may
/// serve several of b, along both batch axes.
void translate_product(const Parameters& test, bool is_outer, ImportedRow& row) {
  std::vector<Operand> operands =
      test.is_of_a_graph() ? test.sources(2) : operands_of_test(test, is_outer);
  Operand& a = operands[0];
  Operand& b = operands[1];
  if (is_outer) {
    if (traits(a.type).block_elements > 1)
      throw CannotRun("blocks that lie across k are not supported");
    transpose(a);
    transpose(b);
  }
  set_gemm_types(is_outer ? RowTypes{b.type, a.type} : types_of(test, b.type, a.type, b.sizes[1]),
                 row);
  StridedTensor activations;
  StridedTensor weights;
  const auto add_axis = [](StridedTensor& tensor, std::uint64_t size, std::uint64_t stride) {
    tensor.sizes.push_back(size);
    tensor.strides.push_back(stride);
  };
  for (const std::size_t axis : {3U, 2U}) {
    if (a.sizes[axis] == 0) throw CannotRun("an empty product is not supported");
    if (b.sizes[axis] % a.sizes[axis] != 0) throw InputError("the batch of a does not divide b's");
    const std::uint64_t shared = b.sizes[axis] / a.sizes[axis];
    add_axis(activations, a.sizes[axis], checked_product(b.strides[axis], shared));
    add_axis(activations, shared, b.strides[axis]);
    add_axis(weights, a.sizes[axis], a.strides[axis]);
    add_axis(weights, 1, 0);
  }
  for (const std::size_t axis : {1U, 0U}) {
    add_axis(activations, b.sizes[axis], b.strides[axis]);
    add_axis(weights, a.sizes[axis], a.strides[axis]);
  }
  set_product(activations, transposed(weights), row);
  row.repeat(test.size_or("o", 1));
  if (test.size_or("m_v", 0) != 0 || test.size_or("pad", 0) != 0)
    row.note("m_v and pad are not applied");
}

void translate_experts(const Parameters& test, ImportedRow& row) {
  const RoutedProduct product = routed_product_of(test);
  set_gemm_types(types_of(test, product.activations, product.weights, product.tokens), row);
  set_product({{product.tokens, product.k}}, transposed({{product.n, product.k}}), row);
  set_experts(product.experts, product.used, product.a_per_expert, row);
  if (const std::uint64_t rows = test.size_or("m_v", 0); rows != 0) {
    row.set("stride_b", checked_product(rows, product.k));
  }
  row.repeat(test.size_or("o", 1));
  if (test.size_or("o", 1) > 1 || test.size_or("mul", 0) != 0) {
    row.note("what ggml then adds to it or multiplies it by is left out");
  }
}

}  // namespace onegpu::app::ggml
