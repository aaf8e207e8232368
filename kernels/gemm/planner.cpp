// A GEMM as a product of views.
#include <array>
#include <string>

#include "choice/selection.hpp"
#include "core/rules.hpp"
#include "experts/passes.hpp"
#include "families/fallback.hpp"
#include "families/families.hpp"
#include "onegpu/error.hpp"
#include "onegpu/gemm.hpp"
#include "planning/pieces.hpp"

namespace onegpu {
namespace planning {
namespace {

/// The places in Plan::operands.
enum OperandIndex : std::uint32_t {
  a_index,
  b_index,
  c_index,
  bias_index,
  row_scales,
  column_scales
};

/// A batch of matrices as it lies in its buffer, in elements.
struct Stored {
  const char* name;
  DType type;
  std::uint64_t lines, length;
  std::uint64_t ld = length, offset = 0, stride = 0, batch = 1;

  [[nodiscard]] std::uint64_t matrix_bytes() const {
    return bytes_of(type, (lines - 1) * ld + length);
  }
  [[nodiscard]] std::uint64_t first_byte() const { return bytes_of(type, offset); }
  [[nodiscard]] std::uint64_t matrices() const { return stride == 0 ? 1 : batch; }
  // A step that is never taken must not spoil the alignment.
  [[nodiscard]] std::uint64_t line_step() const { return lines > 1 ? ld : length; }
  [[nodiscard]] std::uint64_t matrix_step() const { return batch > 1 ? stride : 0; }

  [[nodiscard]] Operand operand(bool is_used) const {
    if (!is_used) return {name};
    return {name, first_byte(), bytes_of(type, offset + (batch - 1) * stride) + matrix_bytes()};
  }
};

View view_of(const Stored& matrix, std::uint32_t operand, bool lines_along_k) {
  const auto step = [&](std::uint64_t elements) {
    return is_block(matrix.type) ? bytes_of(matrix.type, elements) : elements;
  };
  return stored({.address = {operand, matrix.first_byte()},
                 .type = matrix.type,
                 .layout = lines_along_k ? k_contiguous : rows_contiguous,
                 .rows = lines_along_k ? matrix.lines : matrix.length,
                 .k = lines_along_k ? matrix.length : matrix.lines,
                 .matrices = matrix.matrices(),
                 .ld = step(matrix.line_step()),
                 .stride = step(matrix.matrix_step())});
}

Output output_of(const Stored& c) {
  return {.address = {c_index, c.first_byte()},
          .type = c.type,
          .ld = c.line_step(),
          .stride = c.matrix_step(),
          .aligned = (c.offset | c.line_step() | c.matrix_step() | c.length) % 4 == 0};
}

Epilogue epilogue_of(const GemmProblem& p, const Stored& bias) {
  Epilogue epilogue{.alpha = p.alpha,
                    .beta = p.beta,
                    .bias_for = p.bias ? BiasFor::columns : BiasFor::none,
                    .bias = {bias_index, bias.first_byte()},
                    .activation = p.activation};
  if (p.scales && p.alpha != 0) {
    epilogue.scaling = Scaling::factors;
    epilogue.row_scaling = {row_scales};
    epilogue.column_scaling = {column_scales};
  }
  return epilogue;
}

void add_passes(Draft& draft, const Variant& variant, const Product& product) {
  const auto add_each_piece = product.routes ? add_token_ranges : add_pieces;
  add_each_piece(draft, product, [&](Draft& piece, const Product& part) {
    if (part.k() == 0) return add_epilogue_alone(piece, part);
    gemm_table().family_of(variant).add_passes(piece, variant.tile, part);
  });
}

/// The three matrices of a resolved problem.
std::array<Stored, 3> matrices_of(const GemmProblem& p) {
  return {Stored{"a", p.type_a(), p.trans_a ? p.k : p.rows_of_a(), p.trans_a ? p.m : p.k, p.lda,
                 p.offset_a, *p.stride_a, p.batch},
          Stored{"b", p.type_b(), p.trans_b ? p.n : p.k, p.trans_b ? p.k : p.n, p.ldb, p.offset_b,
                 *p.stride_b, p.experts.value_or(p.batch)},
          Stored{"c", p.dtype_c, p.rows_of_c(), p.n, p.ldc, p.offset_c, *p.stride_c, p.batch}};
}

/// A family is for routed products or for dense ones. Only the fallback takes both.
void keep_to_its_families(Task& task, bool is_routed) {
  const auto suits = [is_routed](const Variant& variant) {
    return variant.family->facts().needs_experts == is_routed || variant.family == &fallback();
  };
  task.is_candidate = [suits, is_candidate = task.is_candidate](const Variant& variant) {
    return suits(variant) && is_candidate(variant);
  };
  task.shape_obstacle = [=, obstacle = task.shape_obstacle](const Variant& variant) -> std::string {
    if (suits(variant)) return obstacle(variant);
    return is_routed ? "does not take experts" : "needs experts";
  };
}

Task task_of(const GemmProblem& problem, const KernelOptions& options) {
  const GemmProblem p = resolve(problem);
  require_permitted(options.mode, p.narrow_to, p.accumulate);
  const auto [a, b, c] = matrices_of(p);
  const std::uint64_t columns = p.experts.value_or(1) * p.n;
  const Stored bias{"bias", p.dtype_c, 1, columns, columns, p.offset_bias};
  const bool reads_inputs = p.alpha != 0;

  Product product{.a = view_of(a, a_index, !p.trans_a),
                  .b = view_of(b, b_index, p.trans_b),
                  .c = output_of(c),
                  .epilogue = epilogue_of(p, bias),
                  .batch = p.batch,
                  .narrow_to = p.narrow_to};
  product.b.constant = options.prepared;
  if (!reads_inputs) product.a.k = product.b.k = 0;

  std::vector operands{a.operand(reads_inputs), b.operand(reads_inputs), c.operand(true),
                       bias.operand(p.bias)};
  operands[c_index].written = true;
  if (p.scales) {
    operands.push_back(Stored{"scale_a", DType::f32, 1, p.rows_of_a()}.operand(reads_inputs));
    operands.push_back(Stored{"scale_b", DType::f32, 1, columns}.operand(reads_inputs));
  }
  if (p.experts) {
    product.routes = {.ids = {static_cast<std::uint32_t>(operands.size())},
                      .slots = p.rows_of_c(),
                      .slots_a_row = p.rows_of_c() / p.rows_of_a(),
                      .used = p.experts_used};
    operands.push_back(Stored{"ids", DType::s32, 1, p.rows_of_c()}.operand(true));
  }
  Task task = task_for(gemm_table(), product, operands);
  task.add_passes = [product](Draft& draft, const Variant& v) { add_passes(draft, v, product); };
  keep_to_its_families(task, p.experts.has_value());
  task.is_trivial = !reads_inputs;
  return task;
}

}  // namespace
}  // namespace planning

Plan plan(const GemmProblem& problem, const Capabilities& device, const KernelOptions& options) {
  return planning::select(planning::task_of(problem, options), device, options);
}

std::vector<VariantInfo> gemm_variants(const Capabilities& device) {
  constexpr std::array types{DType::f32, DType::f16, DType::bf16, DType::s8, DType::u8};
  return planning::describe(planning::gemm_table().variants(), types, device);
}

std::vector<std::string> variants_taking(const GemmProblem& problem, const KernelOptions& options) {
  try {
    return planning::names_taking(planning::task_of(problem, options), options);
  } catch (const Unsupported&) {
    return {};
  }
}

}  // namespace onegpu
