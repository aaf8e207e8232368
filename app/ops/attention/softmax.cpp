// docs/internals/error-bounds.md derives the errors.
#include "ops/attention/softmax.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "ops/epilogue.hpp"

namespace onegpu::app::attention {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
/// So far below the largest score, a weight is 0 in f32.
constexpr double vanishing_gap = 110;
/// A smaller weight costs a sum no more than its own size.
constexpr double weighty = 4 * unit_roundoff;
constexpr double weighty_gap = 15.25;
/// Of scores in no special order, only a logarithm of their number set a new maximum.
constexpr double likely_rescalings = 64;

}  // namespace

Softmax::Softmax(Scores scores, const WeightRounding& rounding, Tolerance tolerance)
    : scores_(std::move(scores)),
      rounding_(rounding),
      top_(scores_.values.size()),
      largest_(scores_.sink),
      undefined_(std::isnan(scores_.sink)) {
  for (std::size_t at = 0; at < scores_.values.size(); ++at) {
    const double score = scores_.values[at];
    seen_ += sees(at) ? 1 : 0;
    undefined_ = undefined_ || !(score < infinity);
    if (score <= largest_) continue;
    top_ = at;
    largest_ = score;
  }
  const bool sink_is_top = top_ == scores_.values.size();
  const double sink_error = 8 * unit_roundoff * std::abs(scores_.sink);
  top_error_ = sink_is_top ? sink_error : scores_.errors[top_];
  for (const double score : scores_.values) {
    const double gap = largest_ - score;
    if (gap < vanishing_gap) weighty_ += gap < weighty_gap ? 1 : std::exp(-gap) / weighty;
  }
  most_rescalings_ = tolerance == Tolerance::likely ? std::min(seen_, likely_rescalings) : seen_;
  if (scores_.sink == -infinity) return;
  add(sink_is_top ? Weight{1, 0} : drifting(scores_.sink, sink_error));
}

bool Softmax::sees(std::size_t at) const { return scores_.values[at] != -infinity; }

/// A mask or a sink can make the largest score so large too.
bool Softmax::may_overflow() const {
  return scores_.may_overflow || 4 * unit_roundoff * std::abs(largest_) > 1;
}

Weight Softmax::drifting(double score, double error) const {
  const double gap = largest_ - score;
  if (!(gap - error - top_error_ < vanishing_gap)) return {};
  const double weight = std::exp(-gap);
  // Only a key with a higher score rescales this one.
  const double rescaled = std::min(most_rescalings_, weighty_ * std::max(1.0, weighty / weight));
  const double drift = error + top_error_ + 8 * unit_roundoff * (1 + gap + rescaled);
  // The first spares an exponential: e^x - 1 < x + x^2 for a small x.
  return {weight, drift < 0.125 ? weight * drift * (1 + drift) : std::exp(drift - gap) - weight};
}

Weight Softmax::take(std::size_t at) {
  if (!sees(at)) return {};
  Weight weight = at == top_ ? Weight{1, 0} : drifting(scores_.values[at], scores_.errors[at]);
  weight.error += rounding_.loss(weight.value + weight.error);
  add(weight);
  return weight;
}

void Softmax::add(const Weight& weight) {
  total_.value += weight.value;
  total_.error += weight.error;
  least_total_ += std::max(0.0, weight.value - weight.error);
}

}  // namespace onegpu::app::attention
