#include <limits>
#include <string>

#include "core/rules.hpp"
#include "onegpu/gemm.hpp"

namespace onegpu {
namespace {

/// Fills in the layout of one stored matrix.
void resolve_layout(const Field& rows, const Field& columns, const Field& batch,
                    const char* ld_name, std::uint64_t& ld, const char* stride_name,
                    std::optional<std::uint64_t>& stride) {
  const Field pitch = ld == 0 ? columns : Field{ld_name, ld};
  if (pitch.value < columns.value) {
    refuse(pitch, "must be at least the row length, " + std::string(columns.name) + " = " +
                      std::to_string(columns.value));
  }
  ld = pitch.value;
  const std::uint64_t dense = checked_product({rows, pitch});
  if (stride) {
    checked_product({batch, {stride_name, *stride}});
  } else {
    checked_product({batch, rows, pitch});
    stride = dense;
  }
}

/// The matrices of C must lie one after another, or side by side within the rows.
void require_distinct_outputs(const GemmProblem& p, std::uint64_t stride) {
  const std::uint64_t extent = (p.m - 1) * p.ldc + p.n;
  const bool side_by_side = stride >= p.n && (p.batch - 1) * stride + p.n <= p.ldc;
  if (p.batch > 1 && stride < extent && !side_by_side) {
    refuse({"stride_c", stride},
           "the outputs of a batch must not overlap: it takes at least " + std::to_string(extent));
  }
}

void require_valid_inputs(const GemmProblem& p) {
  const char* field_a = p.dtype_a ? "dtype_a" : "dtype";
  const char* field_b = p.dtype_b ? "dtype_b" : "dtype";
  if (is_block(p.dtype)) refuse("dtype", name(p.dtype), "block types are for dtype_b alone");
  if (is_block(p.type_a())) refuse(field_a, name(p.type_a()), "block types are for dtype_b alone");
  if (p.type_a() == DType::s32) refuse(field_a, "s32", "integer inputs are s8 or u8");
  if (p.type_b() == DType::s32) refuse(field_b, "s32", "integer inputs are s8 or u8");
  if (is_integer(p.type_a()) != is_integer(p.type_b())) {
    refuse(field_b, name(p.type_b()),
           "A is " + std::string(name(p.type_a())) + ": both inputs are integers, or neither");
  }
}

void require_exact_sums(const GemmProblem& p) {
  const auto largest = [](DType type) -> std::uint64_t { return type == DType::u8 ? 255 : 128; };
  const std::uint64_t longest =
      std::numeric_limits<std::int32_t>::max() / (largest(p.type_a()) * largest(p.type_b()));
  if (p.k > longest) {
    refuse({"k", p.k}, "a sum of more than " + std::to_string(longest) +
                           " such products could "
                           "overflow 32 bits");
  }
  if (p.narrow_to != Narrowing::none) {
    refuse("narrow_to", name(p.narrow_to), "integer inputs are never rounded");
  }
  if (p.accumulate != DType::f32) {
    refuse("accumulate", name(p.accumulate), "the sums of integer inputs are exact");
  }
}

void require_valid_output(const GemmProblem& p) {
  const bool integers = is_integer(p.type_a());
  if (p.scales && !integers) refuse("scales", "on", "only integer inputs have scales");
  if (p.dtype_c != DType::s32) return require_floating("dtype_c", p.dtype_c);
  if (!integers) refuse("dtype_c", "s32", "that needs integer inputs");
  if (p.alpha != 1 || p.beta != 0 || p.bias || p.scales ||
      p.activation.kind != ActivationKind::none) {
    refuse("dtype_c", "s32", "that takes no alpha, beta, bias, scales or activation");
  }
}

void require_whole_blocks(const GemmProblem& p) {
  const TypeTraits& type = traits(p.type_b());
  for (const Field& field : {Field{"k", p.k}, Field{"ldb", p.ldb}, Field{"offset_b", p.offset_b},
                             Field{"stride_b", p.stride_b.value_or(0)}}) {
    if (field.value % type.block_elements != 0) {
      refuse(field, "must be a whole number of " + std::string(type.name) + " blocks, which hold " +
                        std::to_string(type.block_elements) + " weights each");
    }
  }
}

void require_no_routes(const GemmProblem& p) {
  const std::string rule = "that needs experts";
  if (p.experts_used != 1) refuse({"experts_used", p.experts_used}, rule);
  if (p.a_per_expert) refuse("a_per_expert", "on", rule);
  if (p.routing != Routing::uniform) {
    refuse("routing", routing_names.at(static_cast<std::size_t>(p.routing)), rule);
  }
}

void require_valid_routes(const GemmProblem& p, const Field& experts) {
  const Field used{"experts_used", p.experts_used};
  require_at_least(1, {experts, used});
  if (experts.value > std::numeric_limits<std::int32_t>::max()) {
    refuse(experts, "an id is an s32");
  }
  if (used.value > experts.value) {
    refuse(used, "there are only " + std::to_string(experts.value) + " experts");
  }
  checked_product({{"m", p.m}, used});
  if (p.batch != 1) refuse({"batch", p.batch}, "routed experts have no batch: add its rows to m");
  if (p.trans_a) refuse("trans_a", "on", "with experts, each row of A lies in one piece");
  if (p.stride_b == 0) refuse({"stride_b", 0}, "each expert has a matrix of its own");
}

}  // namespace

GemmProblem resolve(const GemmProblem& problem) {
  GemmProblem p = problem;
  const Field m{"m", p.m};
  const Field n{"n", p.n};
  const Field k{"k", p.k};
  const Field batch{"batch", p.batch};
  require_at_least(1, {m, n, k, batch});
  require_at_least(0, {{"offset_a", p.offset_a},
                       {"offset_b", p.offset_b},
                       {"offset_c", p.offset_c},
                       {"offset_bias", p.offset_bias}});
  require_finite("alpha", p.alpha);
  require_finite("beta", p.beta);
  require_valid(p.activation);
  require_valid_inputs(p);
  require_valid_sums(p.accumulate);
  require_valid_output(p);
  if (is_integer(p.type_a())) require_exact_sums(p);
  if (is_block(p.type_b())) {
    require_whole_blocks(p);
    p.trans_b = true;
  }
  const Field b_count = p.experts ? Field{"experts", *p.experts} : batch;
  p.experts ? require_valid_routes(p, b_count) : require_no_routes(p);
  const Field a_rows{"m", p.rows_of_a()};
  resolve_layout(p.trans_a ? k : a_rows, p.trans_a ? a_rows : k, batch, "lda", p.lda, "stride_a",
                 p.stride_a);
  resolve_layout(p.trans_b ? n : k, p.trans_b ? k : n, b_count, "ldb", p.ldb, "stride_b",
                 p.stride_b);
  resolve_layout({"m", p.rows_of_c()}, n, batch, "ldc", p.ldc, "stride_c", p.stride_c);
  require_distinct_outputs(p, *p.stride_c);
  return p;
}

}  // namespace onegpu
