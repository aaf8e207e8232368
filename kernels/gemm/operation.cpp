// GEMM in the table of operations: its fields, and its known answers.
#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#include "core/fields.hpp"
#include "families/families.hpp"
#include "trust/known_answers.hpp"

namespace onegpu {
namespace trust {
namespace {

Arithmetic arithmetic_of(const Problem& problem) {
  const auto& p = std::get<GemmProblem>(problem);
  return {p.type_a(), p.type_b(), p.narrow_to};
}

std::vector<Problem> questions(const Arithmetic& arithmetic) {
  const auto with_rows = [&](std::uint64_t rows) {
    return GemmProblem{.m = rows,
                       .n = 80,
                       .k = 256,
                       .dtype = arithmetic.input,
                       .trans_b = true,
                       .dtype_b = arithmetic.weights,
                       .narrow_to = arithmetic.narrow_to};
  };
  GemmProblem routed = with_rows(72);
  routed.experts = 3;
  routed.experts_used = 2;
  GemmProblem untransposed = with_rows(4);
  untransposed.trans_b = is_block(arithmetic.weights);
  return {with_rows(72), with_rows(1), routed, untransposed};
}

KnownAnswer solve(const Problem& question) {
  const auto& p = std::get<GemmProblem>(question);
  const Values a = small_numbers(p.type_a(), p.m * p.k, 1);
  const std::uint64_t experts = p.experts.value_or(1);
  const Values b = small_numbers(p.type_b(), experts * p.n * p.k, 2);
  std::vector<std::int32_t> ids(p.rows_of_c());
  Values c(p.rows_of_c() * p.n);
  for (std::uint64_t row = 0; row < ids.size(); ++row) {
    const std::uint64_t expert = row % 5 % experts;
    ids[row] = static_cast<std::int32_t>(expert);
    for (std::uint64_t j = 0; j < p.n; ++j) {
      for (std::uint64_t k = 0; k < p.k; ++k) {
        const std::uint64_t weight = p.trans_b ? (expert * p.n + j) * p.k + k : k * p.n + j;
        c[row * p.n + j] += a[row / p.experts_used * p.k + k] * b[weight];
      }
    }
  }
  const auto id_bytes = std::as_bytes(std::span(ids));
  return {{{"a", stored_as(p.type_a(), a)},
           {"b", stored_as(p.type_b(), b)},
           {"ids", Bytes(id_bytes.begin(), id_bytes.end())}},
          p.dtype_c,
          std::move(c)};
}

constexpr KnownAnswers answers{arithmetic_of, questions, solve};

}  // namespace
}  // namespace trust

namespace {

constexpr std::array<std::string_view, 5> input_types{"f32", "f16", "bf16", "s8", "u8"};
constexpr std::array<std::string_view, 4> output_types{"f32", "f16", "bf16", "s32"};

constexpr auto weight_types = [] {
  std::array<std::string_view, type_names.size() - 1> names;
  std::ranges::remove_copy(type_names, names.begin(), name(DType::s32));
  return names;
}();

}  // namespace

OperationInfo describe_operation(const GemmProblem& blank) {
  using namespace fields;
  using P = GemmProblem;
  constexpr FieldRules side{
      .required = true, .minimum = 1, .shorthand = "square", .spelled_out = true};
  constexpr FieldRules with_experts{.minimum = 1, .needs = "experts"};
  return {
      .name = "gemm",
      .summary = "Run, verify and time C = activation(alpha op(A) op(B) + beta C + bias)",
      .example = "--m 512,1024 --n 1024 --k 64:4096:*4 --dtype f16 --trans-b",
      .blank = blank,
      .fields =
          {
              field("m", &P::m, "Rows of C", side),
              field("n", &P::n, "Columns of C", side),
              field("k", &P::k, "Terms of each sum", side),
              type_field("dtype", &P::dtype, "Type of A and B", input_types),
              type_field("dtype_a", &P::dtype_a, "Type of A alone", input_types, own_type),
              type_field("dtype_b", &P::dtype_b, "Type of B alone; a block type implies trans_b",
                         weight_types, own_type),
              type_field("dtype_c", &P::dtype_c, "Type of C and the bias", output_types),
              narrow_to_field<P>(),
              accumulate_field<P>(),
              field("scales", &P::scales,
                    "Multiply an integer sum by scale_a of its row and scale_b of its column"),
              field("trans_a", &P::trans_a, "A is stored k x m"),
              field("trans_b", &P::trans_b, "B is stored n x k"),
              field("alpha", &P::alpha, "Factor of the product"),
              field("beta", &P::beta, "Factor of C; with 0, C is not read"),
              field("batch", &P::batch, "Number of products", optional_size),
              field("lda", &P::lda, "Elements from row to row of A; 0 is dense", derived_value),
              field("ldb", &P::ldb, "The same for B", derived_value),
              field("ldc", &P::ldc, "The same for C", derived_value),
              field("offset_a", &P::offset_a, "Elements before A in its buffer"),
              field("offset_b", &P::offset_b, "The same for B"),
              field("offset_c", &P::offset_c, "The same for C"),
              field("stride_a", &P::stride_a,
                    "Elements from one A of the batch to the next; dense if absent, 0 shares it",
                    derived_value),
              field("stride_b", &P::stride_b, "The same for B", derived_value),
              field("stride_c", &P::stride_c, "The same for C, which is never shared",
                    derived_value),
              field("bias", &P::bias, "Add one value a column"),
              field("activation", &P::activation, "Applied last, as in relu or clip:0:6"),
              field("offset_bias", &P::offset_bias, "Elements before the bias", library_only),
              field("experts", &P::experts,
                    "B holds so many matrices, and the tensor ids names those of each row",
                    optional_size),
              field("experts_used", &P::experts_used, "Experts that each row of A goes to",
                    with_experts),
              field("a_per_expert", &P::a_per_expert,
                    "A has a row for each expert that is used, as in a down projection",
                    with_experts),
              field("routing", &P::routing, "How ids is generated", with_experts, routing_names),
          },
      .inputs = {"a", "b", "c", "bias", "scale_a", "scale_b", "ids"},
      .variants = gemm_variants,
      .table = [] { return planning::gemm_table().variants(); },
      .known_answers = &trust::answers,
  };
}

}  // namespace onegpu
