#include "ops/gemm.hpp"

#include <string>

#include "core/rules.hpp"
#include "onegpu/error.hpp"
#include "ops/packing.hpp"
#include "ops/selection.hpp"

namespace onegpu {
namespace ops {
namespace {

/// With more rows B is read too often, which the cost model does not see.
constexpr std::uint64_t most_streamed_rows = 16;

enum OperandIndex : std::uint32_t { operand_a, operand_b, operand_c, operand_bias };

/// One matrix of the problem as it lies in its buffer.
struct Stored {
  OperandIndex index;
  const char* name;
  DType type;
  std::uint64_t lines, length, ld, offset, stride;

  [[nodiscard]] std::uint64_t bytes() const { return ((lines - 1) * ld + length) * size_of(type); }

  [[nodiscard]] Operand operand(std::uint64_t batch) const {
    const std::uint64_t begin = offset * size_of(type);
    return {name, begin, begin + (batch - 1) * stride * size_of(type) + bytes(),
            index == operand_c};
  }

  [[nodiscard]] Matrix matrix(std::uint32_t layout, std::uint64_t batch) const {
    require_within(std::string("the size of one matrix of ") + name + ", in bytes,", bytes(),
                   max_indexed_bytes);
    return Matrix::stored({index, offset * size_of(type)}, lines > 1 ? ld : length,
                          batch > 1 ? stride : 0, layout, length, type);
  }
};

}  // namespace

Plan plan_from(std::span<const Variant> table, const GemmProblem& problem,
               const Capabilities& device, const KernelOptions& options) {
  const GemmProblem p = resolve(problem);
  require_permitted(options.mode, p.narrow_to, p.accumulate);
  if (!is_floating(p.dtype) || p.type_a() != p.dtype || p.type_b() != p.dtype ||
      p.dtype_c != DType::f32) {
    throw Unsupported("no kernel takes these types");
  }
  const Stored a{operand_a,
                 "a",
                 p.dtype,
                 p.trans_a ? p.k : p.m,
                 p.trans_a ? p.m : p.k,
                 p.lda,
                 p.offset_a,
                 p.stride_a.value_or(0)};
  const Stored b{operand_b,
                 "b",
                 p.dtype,
                 p.trans_b ? p.n : p.k,
                 p.trans_b ? p.k : p.n,
                 p.ldb,
                 p.offset_b,
                 p.stride_b.value_or(0)};
  const Stored c{operand_c, "c", DType::f32, p.m, p.n, p.ldc, p.offset_c, p.stride_c.value_or(0)};
  const Stored bias{operand_bias, "bias", DType::f32, 1, p.n, p.n, p.offset_bias, 0};
  const bool reads_inputs = p.alpha != 0;

  Product product{.input = p.dtype,
                  .a = a.matrix(p.trans_a ? ALONG_ROWS : ALONG_K, p.batch),
                  .b = b.matrix(p.trans_b ? ALONG_K : ALONG_ROWS, p.batch),
                  .out = c.matrix(ALONG_K, p.batch),
                  .bias = bias.matrix(ALONG_K, 1).address,
                  .m = p.m,
                  .n = p.n,
                  .k = reads_inputs ? p.k : 0,
                  .batch = p.batch,
                  .alpha = p.alpha,
                  .beta = p.beta};
  product.constants.BIAS = p.bias ? PER_COLUMN : 0;
  product.set_activation(p.activation);

  const auto suits = [&](const Variant& variant) {
    if (!reads_inputs) return variant.family.engine == Engine::fallback;
    if (variant.family.engine == Engine::rows) {
      // A tile whose threads all share out k is for one row by long rows of B.
      return variant.tile.part_n == variant.tile.n ? p.m == 1 && p.trans_b
                                                   : p.m <= most_streamed_rows;
    }
    return variant.family.engine != Engine::split || product.k >= least_split_k;
  };
  const auto add_passes = [&](Draft& draft, const Variant& variant) {
    add_matrix_product(draft, product, variant);
  };
  Plan result = select({table, p.dtype, suits, add_passes}, device, options);
  result.operands = {reads_inputs ? a.operand(p.batch) : Operand{"a"},
                     reads_inputs ? b.operand(p.batch) : Operand{"b"}, c.operand(p.batch),
                     p.bias ? bias.operand(1) : Operand{"bias"}};
  if (options.prepared) result.operands.push_back({"prepared"});
  return result;
}

}  // namespace ops

Plan plan(const GemmProblem& problem, const Capabilities& device, const KernelOptions& options) {
  return ops::plan_from(ops::gemm_table(), problem, device, options);
}

std::vector<VariantInfo> gemm_variants(const Capabilities& device) {
  return ops::describe(ops::gemm_table(), device);
}

std::vector<std::string> variants_taking(const GemmProblem& problem, const KernelOptions& options) {
  const Capabilities ample{1024,  65535,
                           49152, std::uint64_t{1} << 40,
                           32,    0,
                           8192,  true,
                           true,  true,
                           true,  true,
                           true,  {{DType::f16, 16, 16, 16}, {DType::bf16, 16, 16, 16}}};
  std::vector<std::string> names;
  for (const VariantInfo& variant : gemm_variants(ample)) {
    KernelOptions forced = options;
    forced.variant = variant.name;
    try {
      names.push_back(plan(problem, ample, forced).variant);
    } catch (const Unsupported&) {
      continue;
    }
  }
  return names;
}

}  // namespace onegpu
