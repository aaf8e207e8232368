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
  resolve_layout(p.trans_a ? k : m, p.trans_a ? m : k, batch, "lda", p.lda, "stride_a", p.stride_a);
  resolve_layout(p.trans_b ? n : k, p.trans_b ? k : n, batch, "ldb", p.ldb, "stride_b", p.stride_b);
  resolve_layout(m, n, batch, "ldc", p.ldc, "stride_c", p.stride_c);
  require_distinct_outputs(p, *p.stride_c);
  return p;
}

}  // namespace onegpu
