#include "import/rocblas/gemm.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/text.hpp"

namespace onegpu::app {
namespace {

constexpr std::uint64_t default_size = 128;

bool is_on(const ToolFlags& flags, std::string_view name) {
  const std::string value = flags.word(name, "0").text;
  return value != "0" && lower_case(value) != "false";
}

/// What the arithmetic may round f32 inputs to.
Narrowing narrowing_of(const ToolFlags& flags, std::string_view compute) {
  const std::string input = canonical_word(flags.word("compute_input_typeA", "").text);
  if (input != canonical_word(flags.word("compute_input_typeB", "").text)) {
    throw CannotRun("a compute type for each input is not supported");
  }
  const std::string math_mode = flags.word("math_mode", "0").text;
  if (compute.starts_with("xf32") || math_mode == "1") return Narrowing::tf32;
  // These are written f32_bf16_r and f32_fast_f16_r.
  if (compute.starts_with("f32_") && compute.find("bf16") != std::string_view::npos)
    return Narrowing::bf16;
  if (compute.starts_with("f32_") && compute.find("f16") != std::string_view::npos)
    return Narrowing::f16;
  if (input.empty() || input.starts_with("non")) return Narrowing::none;
  const DType type = logged_type(input);
  if (type == DType::f16) return Narrowing::f16;
  return type == DType::bf16 ? Narrowing::bf16 : Narrowing::none;
}

RowTypes blas_types(const ToolFlags& flags, const BlasDialect& dialect) {
  const Word precision = flags.word("precision", dialect.type);
  const auto type_of = [&](std::string_view name) {
    return foreign_type(flags.has(name) ? flags.word(name, "") : precision);
  };
  const DType their_a = type_of("a_type");
  RowTypes types{.left = type_of("b_type"),
                 .right = their_a,
                 .output = type_of(flags.has("d_type") ? "d_type" : "c_type")};
  std::string compute = canonical_word(
      flags.word("compute_type", dialect.computes_in_f32 ? "f32" : name(their_a)).text);
  if (compute.starts_with("c_")) compute.erase(0, 2);
  if (compute.starts_with("f64")) throw CannotRun("arithmetic in f64 is not supported");
  if (compute == "h" || compute.starts_with("f16")) types.accumulate = DType::f16;
  if (their_a == DType::f32) types.narrow_to = narrowing_of(flags, compute);
  return types;
}

void set_epilogue(const ToolFlags& flags, ImportedRow& row) {
  for (const std::string_view name :
       {"scaleA", "scaleB", "scaleC", "scaleD", "scaleAlpha_vector", "amaxScaleA", "amaxScaleB",
        "amaxD", "use_e", "gradient", "grouped_gemm", "swizzleA", "swizzleB", "swizzle_a",
        "swizzle_b"}) {
    if (is_on(flags, name)) throw CannotRun(fmt::format("--{} is not supported", name));
  }
  row.set("alpha", flags.word("alpha", "1"));
  row.set("beta", flags.word("beta", "0"));
  if (is_on(flags, "bias_vector")) row.set("bias", "true");
  const std::string_view activation =
      flags.choice("activation_type", {"none", "relu", "gelu", "silu", "sigmoid", "clamp"});
  if (activation == "clamp") throw CannotRun("--activation_type clamp is not supported");
  row.set("activation", activation == "gelu" ? "gelu-tanh" : activation);
}

/// A matrix of theirs, as it is stored: column after column.
struct StoredMatrix {
  char theirs = 'a', ours = 'b';
  std::uint64_t rows = 0, columns = 0;
};

void set_stored_layout(const StoredMatrix& matrix, std::uint64_t batch, const ToolFlags& flags,
                       const BlasDialect& dialect, ImportedRow& row) {
  const std::uint64_t leading =
      std::max(flags.size(fmt::format("ld{}", matrix.theirs), dialect.leading), matrix.rows);
  row.set(fmt::format("ld{}", matrix.ours), leading);
  if (matrix.theirs == 'c' && flags.has("ldd") &&
      std::max(flags.size("ldd", 0), matrix.rows) != leading) {
    row.note("the output replaces C, so ldd is not used");
  }
  if (batch == 1 || dialect.batching != Batching::strided) return;
  const std::uint64_t packed = leading * matrix.columns;
  const std::string name = fmt::format("stride_{}", matrix.theirs);
  std::uint64_t stride = dialect.stride.value_or(packed);
  if (flags.has(name)) stride = parse_at(flags.word(name, ""), name, parse_integer);
  if (!is_on(flags, "any_stride") && (matrix.theirs == 'c' || dialect.raises_input_strides)) {
    stride = std::max(stride, packed);
  }
  if (matrix.theirs == 'c' && stride < packed - leading + matrix.rows) {
    throw CannotRun("outputs that overlap or interleave are not supported");
  }
  row.set(fmt::format("stride_{}", matrix.ours), stride);
}

}  // namespace

void refuse_function(std::string_view name) {
  throw CannotRun(fmt::format("the function {} is not supported, only GEMM", in_quotes(name)));
}

Batching batching_of(std::string_view function, std::string_view shown) {
  for (const std::string_view ending : {"_64", "_ex"}) {
    if (function.ends_with(ending)) function.remove_suffix(ending.size());
  }
  if (function == "gemm") return Batching::none;
  if (function == "gemm_batched") return Batching::separate;
  if (function == "gemm_strided_batched") return Batching::strided;
  refuse_function(shown);
}

void translate_blas_gemm(const ToolFlags& flags, const BlasDialect& dialect, ImportedRow& row) {
  const std::uint64_t m = flags.size("sizem", default_size);
  const std::uint64_t n = flags.size("sizen", default_size);
  const std::uint64_t k = flags.size("sizek", default_size);
  const std::uint64_t batch = dialect.batching == Batching::none ? 1 : flags.size("batch_count", 1);
  const auto transposed = [&](std::string_view long_name, std::string_view short_name) {
    return flags.choice(flags.has(long_name) ? long_name : short_name, {"N", "T", "C"}) != "N";
  };
  const bool trans_a = transposed("transposeA", "transA");
  const bool trans_b = transposed("transposeB", "transB");
  if (m == 0 || n == 0 || k == 0 || batch == 0)
    throw CannotRun("an empty product is not supported");
  set_gemm_types(blas_types(flags, dialect), row);
  set_epilogue(flags, row);
  if (batch > 1 && is_on(flags, "bias_vector") && is_on(flags, "bias_stride")) {
    throw CannotRun("--bias_stride is not supported: the batch shares one bias");
  }
  // Column-major C = A B is, on the same memory, row-major C' = B' A'.
  row.set("m", n);
  row.set("n", m);
  row.set("k", k);
  row.set("batch", batch);
  if (trans_b) row.set("trans_a", "true");
  if (trans_a) row.set("trans_b", "true");
  set_stored_layout({'a', 'b', trans_a ? k : m, trans_a ? m : k}, batch, flags, dialect, row);
  set_stored_layout({'b', 'a', trans_b ? n : k, trans_b ? k : n}, batch, flags, dialect, row);
  set_stored_layout({'c', 'c', m, n}, batch, flags, dialect, row);
}

}  // namespace onegpu::app
