#include "suite/rocblas_gemm.hpp"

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

void set_types(const ToolFlags& flags, const BlasDialect& dialect, ImportedRow& row) {
  const Word precision = flags.word("precision", dialect.type);
  const auto type_of = [&](std::string_view name) {
    return foreign_dtype(flags.has(name) ? flags.word(name, "") : precision);
  };
  const std::string_view input = type_of("a_type");
  if (type_of("b_type") != input)
    throw CannotRun("inputs of two different types are not supported");
  row.set("dtype", input);
  const std::string_view output = type_of(flags.has("d_type") ? "d_type" : "c_type");
  if (output != "f32") row.note(fmt::format("the output is f32, not {}", output));
  std::string compute =
      canonical_word(flags.word("compute_type", dialect.computes_in_f32 ? "f32" : input).text);
  if (compute.starts_with("c_")) compute.erase(0, 2);
  if (compute != "f32" && compute != "f32_r" && compute != "s") {
    row.note(fmt::format("the arithmetic is f32, not {}", in_quotes(compute)));
  }
}

void set_epilogue(const ToolFlags& flags, ImportedRow& row) {
  for (const std::string_view name :
       {"scaleA", "scaleB", "scaleC", "scaleD", "scaleAlpha_vector", "amaxScaleA", "amaxScaleB",
        "amaxD", "use_e", "gradient", "grouped_gemm", "swizzleA", "swizzleB"}) {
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
struct Matrix {
  char theirs = 'a', ours = 'b';
  std::uint64_t rows = 0, columns = 0;
};

void set_layout(const Matrix& matrix, std::uint64_t batch, const ToolFlags& flags,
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
  set_types(flags, dialect, row);
  set_epilogue(flags, row);
  // Column-major C = A B is, on the same memory, row-major C' = B' A'.
  row.set("m", n);
  row.set("n", m);
  row.set("k", k);
  row.set("batch", batch);
  if (trans_b) row.set("trans_a", "true");
  if (trans_a) row.set("trans_b", "true");
  set_layout({'a', 'b', trans_a ? k : m, trans_a ? m : k}, batch, flags, dialect, row);
  set_layout({'b', 'a', trans_b ? n : k, trans_b ? k : n}, batch, flags, dialect, row);
  set_layout({'c', 'c', m, n}, batch, flags, dialect, row);
}

}  // namespace onegpu::app
