#include "verify/compare.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "onegpu/detail/parallel.hpp"
#include "ops/epilogue.hpp"
#include "ops/flush_to_zero.hpp"

namespace onegpu::app {
namespace {

constexpr std::size_t listed_elements = 5;
constexpr double infinity = std::numeric_limits<double>::infinity();

bool identical(double a, double b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

void keep_first(std::vector<WrongElement>& elements) {
  std::ranges::sort(elements, {}, &WrongElement::index);
  elements.resize(std::min(elements.size(), listed_elements));
}

/// The comparisons of one thread.
class Judge {
 public:
  Judge(const Evidence& evidence, const Rules& rules)
      : output_(evidence.output),
        rules_(rules),
        element_(output_.element()),
        poison_(poison(element_)),
        extent_(evidence.operation.extent()),
        reference_(evidence.instead ? evidence.instead(evidence.inputs)
                                    : evidence.operation.reference(evidence.inputs)) {
    const auto updated = evidence.inputs.find(evidence.operation.output().name);
    if (updated != evidence.inputs.end()) before_ = &updated->second;
  }

  void judge(const Block& block) {
    reference_->evaluate(block, rules_.tolerance, expected_);
    findings_.peak = std::max(findings_.peak, expected_.peak);
    flushed_.values.clear();
    actual_.resize(block.columns);
    std::vector<bool> wrong;
    const std::uint64_t earlier = findings_.mismatches;
    for (std::uint64_t i = 0; i < block.rows; ++i) {
      const std::uint64_t start = extent_.index(block, i);
      const std::uint64_t step = extent_.column_step();
      output_.read(start, step, block.columns, actual_.data());
      for (std::uint64_t j = 0; j < block.columns; ++j) {
        const std::uint64_t at = i * block.columns + j;
        WrongElement element{start + j * step, expected_.values[at], actual_[j]};
        if (element_ == DType::s32) element.actual = output_.exact(element.index);
        if (accept(block, at, element)) continue;
        wrong.resize(block.size());
        wrong[at] = true;
        if (findings_.mismatches - earlier < listed_elements) findings_.first.push_back(element);
        count_mismatch(element);
      }
    }
    findings_.checked += block.size();
    if (wrong.empty()) return;
    findings_.wrong_blocks.push_back({block, std::move(wrong)});
    keep_first(findings_.first);
  }

  void add_to(Findings& total) {
    for (const auto count : {&Findings::checked, &Findings::mismatches, &Findings::unwritten,
                             &Findings::not_finite, &Findings::flushed, &Findings::unbounded}) {
      total.*count += findings_.*count;
    }
    for (const auto peak :
         {&Findings::max_error, &Findings::max_error_over_bound, &Findings::max_scaled_error,
          &Findings::largest_bound, &Findings::peak}) {
      total.*peak = std::max(total.*peak, findings_.*peak);
    }
    total.error_squares += findings_.error_squares;
    total.expected_squares += findings_.expected_squares;
    std::ranges::move(findings_.first, std::back_inserter(total.first));
    std::ranges::move(findings_.wrong_blocks, std::back_inserter(total.wrong_blocks));
  }

 private:
  [[nodiscard]] double rounded(double value) const {
    if (element_ == DType::s32) return value;
    return decode(element_, encode(element_, static_cast<float>(value)));
  }

  /// Completes `element`. Each test says what is right, so a NaN fails all but the one for it.
  bool accept(const Block& block, std::uint64_t at, WrongElement& element) {
    if (std::isnan(element.actual) && output_.bits(element.index) == poison_) return false;
    const bool right =
        rules_.tolerance == Tolerance::none ? has_the_bits(element) : is_within_bound(at, element);
    return right || explained_by_flushing(block, at, element);
  }

  bool has_the_bits(WrongElement& element) {
    element.expected = rounded(element.expected);
    note_error(element);
    return identical(element.expected, element.actual);
  }

  bool is_within_bound(std::uint64_t at, WrongElement& element) {
    const double bound = expected_.bounds[at] + (element_ == DType::s32 ? 0 : rules_.allowance);
    if (bound == infinity && std::isfinite(element.expected)) ++findings_.unbounded;
    if (std::isnan(element.actual) && reference_->may_be_nan(element.index)) return true;
    if (!std::isfinite(element.expected)) {
      return identical(element.expected, element.actual) ||
             (bound == infinity && std::isnan(element.actual));
    }
    findings_.peak = std::max(findings_.peak, std::abs(element.expected));
    const double reach = std::abs(element.expected) + bound;
    element.allowed = bound + rounding_error(element_, reach);
    findings_.largest_bound = std::max(findings_.largest_bound, element.allowed);
    // Some order of the sum overflows f32, so any result can be right.
    if (bound == infinity) return true;
    if (std::isinf(element.actual)) {
      return std::copysign(1, element.actual) * element.expected + bound >=
             overflow_threshold(element_);
    }
    note_error(element);
    const double error = std::abs(element.actual - element.expected);
    const double unit = expected_.magnitudes.empty() ? 0 : unit_roundoff * expected_.magnitudes[at];
    if (unit > 0 && error > findings_.max_scaled_error * unit)
      findings_.max_scaled_error = error / unit;
    return error <= element.allowed;
  }

  void note_error(const WrongElement& element) {
    const double error = std::abs(element.actual - element.expected);
    if (!std::isfinite(error)) return;
    findings_.max_error = std::max(findings_.max_error, error);
    if (element.allowed > 0 && error > findings_.max_error_over_bound * element.allowed) {
      findings_.max_error_over_bound = error / element.allowed;
    }
    findings_.error_squares += error * error;
    findings_.expected_squares += element.expected * element.expected;
  }

  /// A device may flush some subnormals and keep others, so anything between the two passes. The
  /// bounds of fast mode allow for that already, but not for Inf times a subnormal giving NaN.
  bool explained_by_flushing(const Block& block, std::uint64_t at, const WrongElement& element) {
    if (!rules_.may_flush) return false;
    if (flushed_.values.empty()) {
      const FlushToZero flushing;
      reference_->evaluate(block, Tolerance::none, flushed_);
    }
    const double flushed = rounded(flushed_.values[at]);
    const bool explained =
        identical(flushed, element.actual) ||
        (rules_.tolerance == Tolerance::none && !identical(flushed, element.expected) &&
         (element.actual - flushed) * (element.actual - element.expected) <= 0);
    findings_.flushed += explained ? 1 : 0;
    return explained;
  }

  void count_mismatch(const WrongElement& element) {
    ++findings_.mismatches;
    if (output_.bits(element.index) ==
        (before_ != nullptr ? before_->bits(element.index) : poison_)) {
      ++findings_.unwritten;
    } else if (!std::isfinite(element.actual)) {
      ++findings_.not_finite;
    }
    const bool has_size = std::isfinite(element.actual - element.expected);
    if (!has_size) findings_.max_error = infinity;
    if (!has_size || element.allowed == 0) findings_.max_error_over_bound = infinity;
  }

  const Array& output_;
  const Rules& rules_;
  DType element_;
  std::uint32_t poison_;
  Extent extent_;
  std::unique_ptr<Reference> reference_;
  const Array* before_ = nullptr;  ///< Of an output that is updated in place.
  Expected expected_, flushed_;
  std::vector<float> actual_;
  Findings findings_;
};

}  // namespace

Findings compare(const Evidence& evidence, const Rules& rules, std::vector<Block> blocks) {
  std::vector<std::unique_ptr<Judge>> judges(worker_count());
  parallel_for(blocks.size(), [&](std::uint64_t index, unsigned worker) {
    if (rules.checkpoint) rules.checkpoint();
    if (!judges[worker]) judges[worker] = std::make_unique<Judge>(evidence, rules);
    judges[worker]->judge(blocks[index]);
  });
  Findings findings;
  for (const auto& judge : judges) {
    if (judge) judge->add_to(findings);
  }
  keep_first(findings.first);
  std::ranges::sort(findings.wrong_blocks, {}, &WrongBlock::block);
  findings.blocks = std::move(blocks);
  return findings;
}

}  // namespace onegpu::app
