#include <algorithm>
#include <array>
#include <span>

#include "model/operation.hpp"

namespace onegpu::app {
namespace {

constexpr std::array<std::string_view, 5> input_types{"f32", "f16", "bf16", "s8", "u8"};
constexpr std::array<std::string_view, 4> output_types{"f32", "f16", "bf16", "s32"};

constexpr auto weight_types = [] {
  std::array<std::string_view, type_names.size() - 1> names;
  std::ranges::remove_copy(type_names, names.begin(), name(DType::s32));
  return names;
}();

/// It reads the name of any type, so that resolve() can say why one does not serve here.
template <typename Member>
Field type_field(std::string_view name, Member member, std::string_view help,
                 std::span<const std::string_view> offered, const FieldTraits& traits = {}) {
  Field row = field(name, member, help, traits, type_names);
  row.choices = offered;
  return row;
}

}  // namespace

OperationModel gemm_model() {
  using P = GemmProblem;
  constexpr FieldTraits side{
      .required = true, .minimum = 1, .shorthand = "square", .spelled_out = true};
  return {
      .name = "gemm",
      .summary = "Run, verify and time C = activation(alpha op(A) op(B) + beta C + bias)",
      .example = "--m 512,1024 --n 1024 --k 64:4096:*4 --dtype f16 --trans-b",
      .blank = P{},
      .fields =
          {
              field("m", &P::m, "Rows of C", side),
              field("n", &P::n, "Columns of C", side),
              field("k", &P::k, "Terms of each sum", side),
              type_field("dtype", &P::dtype, "Type of A and B", input_types),
              type_field("dtype_a", &P::dtype_a, "Type of A alone", input_types, derived_value),
              type_field("dtype_b", &P::dtype_b, "Type of B alone; a block type implies trans_b",
                         weight_types, derived_value),
              type_field("dtype_c", &P::dtype_c, "Type of C and the bias", output_types),
              field("narrow_to", &P::narrow_to, "A fast kernel may round its inputs to this type",
                    {}, narrowing_names),
              field("accumulate", &P::accumulate, "A fast kernel may keep its sums in this type",
                    {}, sum_type_names),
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
          },
      .inputs = {"a", "b", "c", "bias", "scale_a", "scale_b"},
      .variants = gemm_variants,
  };
}

}  // namespace onegpu::app
