#include "ops/attention/mistakes.hpp"

#include <fmt/format.h>

#include <cmath>

namespace onegpu::app::attention {
namespace {

/// No mask hides a key from the last query in the first round. Without spare capacity, only the
/// last KV head is followed by poison.
bool reads_poison(const WrongRows& rows) {
  const AttentionProblem& p = rows.p;
  const Place last{p.batch - 1, p.heads - 1, p.queries - 1};
  if (rows.symptom.pass != Pass::counts || rows.is_finite(last)) return false;
  if (p.capacity > p.keys) return rows.keys_seen(last) == rows.right.reach(last).size();
  const bool all_heads_end_it =
      p.batch == 1 && (p.kv_heads == 1 || p.layout == AttentionLayout::bshd);
  return all_heads_end_it ? rows.keys_seen(last) == p.keys : rows.is_finite({0, 0, last.position});
}

std::optional<Mistake> cause_of_nan(const WrongRows& rows) {
  const Place& query = rows.query;
  if (rows.keys_seen(query) == 0) {
    return Mistake{"empty-row", fmt::format("query {} sees no key, and must give zeros, not NaN",
                                            query.position)};
  }
  if (rows.symptom.pass == Pass::rising) return no_maximum(rows.p);
  if (rows.symptom.pass != Pass::counts || rows.sees(query, 0)) return {};
  return Mistake{"hidden-tile",
                 fmt::format("NaN for query {}, whose first keys are hidden: a tile of them leaves "
                             "the maximum at -Inf, and -Inf - -Inf is NaN",
                             query.position)};
}

}  // namespace

Mistake no_maximum(const AttentionProblem& p) {
  return {"no-maximum",
          fmt::format("it is right on small scores, but large ones overflow or vanish: their "
                      "maximum is not subtracted before exp, or does not start at -Inf{}",
                      p.softcap == 0 ? "" : ", or the cap's tanh overflows")};
}

std::optional<Mistake> recognize(const WrongRows& rows) {
  // Deterministic mode may want other bits than those of a right output.
  if (rows.first.is_right() || std::isinf(rows.first.peak())) return {};
  if (reads_poison(rows)) {
    return Mistake{"keys-beyond-length",
                   fmt::format("NaN, as when K or V is read beyond the {} keys, where they hold "
                               "poison. A weight of 0 does not hide a NaN in V",
                               rows.p.keys)};
  }
  if (rows.symptom.pass == Pass::sums) {
    return Mistake{"sums-in-16-bits",
                   "each key counts once, but small values are lost beside a large one: the sums "
                   "of the output are kept in f16 or bf16"};
  }
  if (!rows.is_finite(rows.query)) return cause_of_nan(rows);
  return rows.symptom.pass == Pass::counts ? key_mistake(rows) : weight_mistake(rows);
}

}  // namespace onegpu::app::attention
