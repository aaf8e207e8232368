#include "verify/assumption.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace onegpu::app {
namespace {

class AdjustedReference final : public Reference {
 public:
  AdjustedReference(std::unique_ptr<Reference> plain, Extent whole,
                    const std::vector<Adjustment>& adjustments)
      : plain_(std::move(plain)), whole_(whole), adjustments_(adjustments) {}

  void evaluate(const Block& block, Tolerance tolerance, Expected& expected) override {
    plain_->evaluate(block, tolerance, expected);
    if (tolerance == Tolerance::none) expected.bounds.assign(block.size(), 0);
    for (std::uint64_t at = 0; at < block.size(); ++at) {
      const std::uint64_t index = whole_.index(block, at / block.columns, at % block.columns);
      for (const Adjustment& adjust : adjustments_) {
        adjust(index, expected.values[at], expected.bounds[at]);
      }
    }
  }

  bool may_be_nan(std::uint64_t index) override { return plain_->may_be_nan(index); }

 private:
  std::unique_ptr<Reference> plain_;
  Extent whole_;
  const std::vector<Adjustment>& adjustments_;
};

}  // namespace

std::optional<Assumption> Assumption::with(const Hypothesis& hypothesis) const {
  // Adjustments know elements by their places.
  if (hypothesis.put_in_order && !adjustments_.empty()) return {};
  const auto repeats = [&](const Hypothesis& earlier) {
    const bool is_of_a_kind = hypothesis.computed || hypothesis.adjust || hypothesis.loses_elements;
    return earlier.pattern == hypothesis.pattern &&
           (is_of_a_kind || earlier.explanation == hypothesis.explanation);
  };
  if (std::ranges::any_of(made_, repeats)) return {};

  const Evidence now = evidence();
  Assumption next = *this;
  next.made_.push_back(hypothesis);
  if (hypothesis.misread) {
    Arrays inputs = clone(now.inputs);
    hypothesis.misread(inputs);
    next.inputs_ = std::make_shared<const Arrays>(std::move(inputs));
  }
  if (hypothesis.put_in_order) {
    Array output = now.output.clone();
    hypothesis.put_in_order(output);
    if (hypothesis.loses_elements && !next.excuse_poison(output)) return {};
    next.output_ = std::make_shared<const Array>(std::move(output));
  }
  if (hypothesis.computed) next.computed_ = hypothesis.computed;
  if (hypothesis.adjust) next.adjustments_.push_back(hypothesis.adjust);
  return next;
}

bool Assumption::excuse_poison(Array& output) {
  const auto lost = std::make_shared<std::vector<bool>>(output.size());
  const std::uint32_t poisoned = poison(output.element());
  std::uint64_t left = output.size();
  for (std::uint64_t i = 0; i < output.size(); ++i) {
    if (output.bits(i) != poisoned) continue;
    (*lost)[i] = true;
    output.set_bits(i, 0);
    --left;
  }
  adjustments_.emplace_back([lost](std::uint64_t index, double& value, double& bound) {
    if ((*lost)[index])
      std::tie(value, bound) = std::pair(0, std::numeric_limits<double>::infinity());
  });
  return left >= std::max<std::uint64_t>(output.size() / 8, 12);
}

const Hypothesis* Assumption::computing() const {
  const auto last = std::find_if(made_.rbegin(), made_.rend(),
                                 [](const Hypothesis& made) { return bool{made.computed}; });
  return last == made_.rend() ? nullptr : &*last;
}

Evidence Assumption::evidence() const {
  Evidence assumed{given_->operation, inputs_ ? *inputs_ : given_->inputs,
                   output_ ? *output_ : given_->output, computed_};
  if (adjustments_.empty()) return assumed;
  assumed.instead = [this](const Arrays& inputs) {
    const Operation& operation = given_->operation;
    return std::make_unique<AdjustedReference>(
        computed_ ? computed_(inputs) : operation.reference(inputs), operation.extent(),
        adjustments_);
  };
  return assumed;
}

std::vector<Sample> Assumption::samples(const Block& block, Tolerance tolerance) const {
  const Evidence now = evidence();
  Expected expected;
  const auto reference =
      now.instead ? now.instead(now.inputs) : now.operation.reference(now.inputs);
  reference->evaluate(block, tolerance == Tolerance::none ? Tolerance::worst_case : tolerance,
                      expected);
  const Extent whole = now.operation.extent();
  std::vector<Sample> all;
  all.reserve(block.size());
  for (std::uint64_t at = 0; at < block.size(); ++at) {
    const std::uint64_t index = whole.index(block, at / block.columns, at % block.columns);
    const double value = expected.values[at];
    const double bound = expected.bounds[at];
    all.push_back({index, value, now.output.exact(index),
                   bound + rounding_error(now.output.element(), std::abs(value) + bound)});
  }
  return all;
}

}  // namespace onegpu::app
