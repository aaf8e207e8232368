#include "verify/mistake_search.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "verify/address_mistakes.hpp"
#include "verify/blocks.hpp"
#include "verify/output_mistakes.hpp"

namespace onegpu::app {
namespace {

/// For the search for several mistakes, in multiply-adds of the reference: well under a second.
constexpr double budget = 0x1p30;
constexpr std::size_t most_mistakes = 5;
/// With fewer wrong elements, one of the many things that are tried fits them by chance.
constexpr std::uint64_t fewest_for_guesses = 8;

using Hypotheses = std::vector<Hypothesis>;

template <typename Mistakes>
void append(Hypotheses& all, Mistakes more) {
  for (auto& mistake : more) all.push_back({std::move(mistake)});
}

void append(Hypotheses& all, Hypotheses more) { std::ranges::move(more, std::back_inserter(all)); }

/// How an assumption does on some blocks. Elements of which it expects nothing count for nothing.
struct Score {
  std::uint64_t right = 0, wrong = 0;
  double error_squares = 0;

  [[nodiscard]] double mean_error() const {
    return error_squares / static_cast<double>(right + wrong);
  }
  /// By more elements than the best of many wrong guesses would gain by chance.
  [[nodiscard]] bool beats(const Score& other) const {
    return static_cast<double>(right) >=
           static_cast<double>(other.right) + 4 + 3 * std::sqrt(other.wrong);
  }
};

/// Both are of the same blocks.
std::uint64_t wrong_in_first_only(const Findings& first, const Findings& second) {
  std::uint64_t count = 0;
  for (const auto& [block, wrong] : first.wrong_blocks) {
    const auto other = std::ranges::lower_bound(second.wrong_blocks, block, {}, &WrongBlock::block);
    const bool is_in_both = other != second.wrong_blocks.end() && other->block == block;
    for (std::size_t at = 0; at < wrong.size(); ++at) {
      count += wrong[at] && !(is_in_both && other->wrong[at]) ? 1 : 0;
    }
  }
  return count;
}

class Search {
 public:
  Search(const Evidence& evidence, const Rules& rules, const Findings& findings)
      : evidence_(evidence),
        rules_(rules),
        findings_(findings),
        operation_(evidence.operation),
        blocks_(blocks_with_errors(operation_.extent(), findings)) {
    for (const WrongElement& element : findings.first) {
      elements_.push_back(operation_.extent().element_at(element.index));
    }
    append(catalogue_, operation_.mistakes());
    append(catalogue_, ignored_strides(operation_));
  }

  /// The first few wrong elements rule out most mistakes, at little cost.
  bool fits(const Assumption& assumption) {
    return judge(assumption, {elements_.front()}).passed() &&
           judge(assumption, elements_).passed() && judge(assumption, blocks_).passed() &&
           judge(assumption, findings_.blocks).passed();
  }

  std::optional<Assumption> one_more(const Assumption& base) {
    // Guessing costs more than trying the whole catalogue, so it comes second.
    for (const auto source : {&Search::listed, &Search::guessed}) {
      for (const Hypothesis& hypothesis : (this->*source)(base)) {
        auto next = assume(base, hypothesis);
        if (next && (completes(base, *next) || (hypothesis.roughly && fits_roughly(*next))))
          return next;
      }
    }
    return {};
  }

  std::optional<Assumption> several_more(const Assumption& base) {
    if (findings_.mismatches < fewest_for_guesses) return {};
    for (const auto way : {&Search::step_by_step, &Search::two_at_once}) {
      spent_ = 0;
      const auto found = (this->*way)(base);
      if (found)
        return without_needless(*found, [&](const Assumption& fewer) { return fits(fewer); });
    }
    return {};
  }

  /// The assumption that has come closest, and what is wrong in spite of it.
  Explanation closest(const Locating& locate) {
    if (!closest_) return {};
    const Findings rest = judge(closest_->assumption, findings_.blocks);
    const std::string place = locate(rest);
    // A mistake that helps only where the output stays wrong may just resemble the true one.
    const Assumption best = without_needless(closest_->assumption, [&](const Assumption& fewer) {
      const Findings left = judge(fewer, findings_.blocks);
      const std::uint64_t mended = wrong_in_first_only(left, rest);
      const bool is_sure =
          mended >= 2 * fewest_for_guesses && mended > 4 * wrong_in_first_only(rest, left);
      return !is_sure || (!place.empty() && locate(left) == place);
    });
    return {best.made(), judge(best, findings_.blocks)};
  }

 private:
  struct Step {
    Assumption assumption;
    Score score;
    bool is_sure = true;  ///< Each of its mistakes has put many elements right.
  };

  Score score_of(const Assumption& assumption) {
    Score score;
    for (const Block& block : blocks_) {
      spend_on(block);
      for (const Sample& sample : assumption.samples(block, rules_.tolerance)) {
        if (!sample.is_judged()) continue;
        ++(sample.is_wrong() ? score.wrong : score.right);
        const double error = sample.expected - sample.actual;
        if (std::isfinite(error)) score.error_squares += error * error;
      }
    }
    return score;
  }

  /// An assumption must not fit just by setting aside the elements that are wrong.
  bool completes(const Assumption& base, const Assumption& next) {
    const bool is_plain = next.made().size() == 1 && !next.made().back().loses_elements;
    if (!fits(next)) return false;
    if (is_plain) return true;
    const Score before = score_of(base);
    const Score after = score_of(next);
    return next.made().back().loses_elements ? after.beats(before) : after.right >= before.right;
  }

  std::optional<Assumption> assume(const Assumption& base, const Hypothesis& hypothesis) {
    constexpr double cost_of_an_element = 32;
    for (const auto& [name, input] : evidence_.inputs) {
      if (hypothesis.misread) spent_ += cost_of_an_element * static_cast<double>(input.size());
    }
    if (hypothesis.put_in_order)
      spent_ += cost_of_an_element * static_cast<double>(evidence_.output.size());
    if (hypothesis.in_any_order && is_right_in_any_order()) return {};
    return base.with(hypothesis);
  }

  [[nodiscard]] Rules loose_rules() const {
    return {Tolerance::worst_case, false, rules_.checkpoint};
  }

  bool is_right_in_any_order() {
    if (rules_.tolerance != Tolerance::none) return false;
    if (!right_in_any_order_)
      right_in_any_order_ = compare(evidence_, loose_rules(), blocks_).passed();
    return *right_in_any_order_;
  }

  void spend_on(const Block& block) {
    constexpr double cost_of_a_block = 0x1p15;
    spent_ +=
        cost_of_a_block + (64 + operation_.reference_cost()) * static_cast<double>(block.size());
  }

  Findings judge(const Assumption& assumption, const std::vector<Block>& blocks) {
    for (const Block& block : blocks) spend_on(block);
    const bool is_loose = rules_.tolerance == Tolerance::none &&
                          std::ranges::any_of(assumption.made(), &Hypothesis::in_any_order);
    return compare(assumption.evidence(), is_loose ? loose_rules() : rules_, blocks);
  }

  bool fits_roughly(const Assumption& assumption) {
    const auto blocks = sample_blocks(operation_.extent(), 0, 0, {{findings_.first.front().index}});
    return assumption.made().size() == 1 && 4 * judge(assumption, blocks).error_squares <
                                                judge(Assumption(evidence_), blocks).error_squares;
  }

  /// Only one reference can stand in for the right one, so later mistakes must be made in that.
  static Hypotheses usable(const Assumption& base, Hypotheses all) {
    if (base.computing() != nullptr) {
      std::erase_if(all, [](const Hypothesis& hypothesis) { return bool{hypothesis.computed}; });
    }
    return all;
  }

  Hypotheses listed(const Assumption& base) {
    Hypotheses all = base.made().empty() ? idle_kernels(evidence_) : Hypotheses();
    append(all, usable(base, catalogue_));
    const Hypothesis* computing = base.computing();
    if (computing != nullptr && computing->further) append(all, computing->further());
    return all;
  }

  Hypotheses guessed(const Assumption& base) {
    spent_ += shift_search_cost;
    const Evidence now = base.evidence();
    std::vector<Sample> samples = base.samples(blocks_.front(), rules_.tolerance);
    std::vector<double> shortfalls;
    for (const Sample& sample : samples) {
      const double shortfall = sample.expected - sample.actual;
      shortfalls.push_back(std::isfinite(shortfall) ? shortfall : 0);
    }
    Hypotheses all;
    if (findings_.mismatches >= fewest_for_guesses) {
      for (const Block& block : std::span(blocks_).subspan(1)) {
        std::ranges::copy(base.samples(block, rules_.tolerance), std::back_inserter(samples));
      }
      // An output that was put in order is not the one that the user sees.
      if (&now.output == &evidence_.output) all = constant_slices(now, samples);
      append(all, value_mistakes(now, samples));
      // Batches that are all alike would fit a shift from one to another.
      const bool may_be_shifted =
          4 * findings_.mismatches > findings_.checked &&
          std::ranges::count(base.made(), "batch-ignored", &Mistake::pattern) == 0;
      if (may_be_shifted) {
        if (auto shift = likeliest_shift(base, blocks_.front(), rules_.tolerance))
          all.push_back(*shift);
      }
    }
    append(all, operation_.guessed_mistakes(now.inputs, blocks_.front(), shortfalls));
    return usable(base, std::move(all));
  }

  /// Those that have the most right elements, and those that leave the least error.
  static void keep_best(std::vector<Step>& steps) {
    constexpr std::ptrdiff_t of_each = 2;
    if (std::ssize(steps) <= 2 * of_each) return;
    std::ranges::sort(steps, std::greater(), [](const Step& step) { return step.score.right; });
    std::ranges::sort(steps.begin() + of_each, steps.end(), {},
                      [](const Step& step) { return step.score.mean_error(); });
    steps.erase(steps.begin() + 2 * of_each, steps.end());
  }

  /// For mistakes that each do a part of the harm, so that each one that is found helps.
  std::optional<Assumption> step_by_step(const Assumption& base) {
    std::vector<Step> steps{{base, score_of(base)}};
    for (std::size_t made = base.made().size(); made < most_mistakes && !steps.empty(); ++made) {
      std::vector<Step> better;
      for (const Step& step : steps) {
        if (spent_ > budget) return {};
        Hypotheses all = listed(step.assumption);
        append(all, guessed(step.assumption));
        for (const Hypothesis& hypothesis : all) {
          const auto next = spent_ > budget ? std::nullopt : assume(step.assumption, hypothesis);
          if (!next) continue;
          const Score score = score_of(*next);
          if (score.wrong == 0 && completes(step.assumption, *next)) return next;
          const bool has_more = score.beats(step.score);
          const bool is_closer =
              !hypothesis.loses_elements && score.mean_error() < 0.9 * step.score.mean_error();
          if (!has_more && !is_closer) continue;
          better.push_back({*next, score, step.is_sure && has_more});
          if (better.back().is_sure && (!closest_ || score.right > closest_->score.right)) {
            closest_ = better.back();
          }
          keep_best(better);
        }
      }
      steps = std::move(better);
    }
    return {};
  }

  /// For mistakes that each scramble the whole output, so that neither helps alone.
  std::optional<Assumption> two_at_once(const Assumption& base) {
    if (16 * findings_.error_squares < findings_.expected_squares) return {};
    Hypotheses firsts = guessed(base);
    std::erase_if(firsts, [](const Hypothesis& guess) { return !guess.further; });
    append(firsts, usable(base, catalogue_));
    for (const auto source : {&Search::listed, &Search::guessed}) {
      for (const Hypothesis& first : firsts) {
        const auto half_way = spent_ > budget ? std::nullopt : assume(base, first);
        if (!half_way) continue;
        for (const Hypothesis& second : (this->*source)(*half_way)) {
          auto both = spent_ > budget ? std::nullopt : assume(*half_way, second);
          if (both && fits(*both) && score_of(*both).beats(score_of(base))) return both;
        }
      }
    }
    return {};
  }

  /// Nothing if the others cannot be made without it.
  std::optional<Assumption> without(const Assumption& found, const Hypothesis& left_out) {
    std::optional<Assumption> others(evidence_);
    for (const Hypothesis& made : found.made()) {
      if (&made == &left_out || !others) continue;
      // One that computes has those before it built in, so it is looked up anew.
      const Hypotheses anew = made.computed && left_out.computed && &made > &left_out
                                  ? listed(*others)
                                  : Hypotheses{made};
      const auto same = std::ranges::find(anew, made.explanation, &Mistake::explanation);
      others = same == anew.end() ? std::nullopt : others->with(*same);
    }
    return others;
  }

  /// A step may have helped only until a later one did the same, and better.
  Assumption without_needless(const Assumption& found,
                              const std::function<bool(const Assumption&)>& is_enough) {
    for (const Hypothesis& made : found.made()) {
      const auto fewer = without(found, made);
      if (fewer && is_enough(*fewer)) return without_needless(*fewer, is_enough);
    }
    return found;
  }

  const Evidence& evidence_;
  const Rules& rules_;
  const Findings& findings_;
  const Operation& operation_;
  std::vector<Block> elements_, blocks_;
  Hypotheses catalogue_;
  std::optional<bool> right_in_any_order_;
  std::optional<Step> closest_;
  double spent_ = 0;
};

}  // namespace

Explanation explain(const Evidence& evidence, const Rules& rules, const Findings& findings,
                    const std::vector<Hypothesis>& known, const Locating& locate) {
  // One element can fit a mistake by chance.
  if (findings.mismatches < 2) return {};
  Search search(evidence, rules, findings);
  const Assumption nothing(evidence);
  std::vector bases{nothing};
  std::optional with_known(nothing);
  for (const Hypothesis& mistake : known)
    with_known = with_known ? with_known->with(mistake) : std::nullopt;
  if (with_known && !known.empty()) {
    if (search.fits(*with_known)) return {known};
    bases.insert(bases.begin(), *with_known);
  }
  const std::uint64_t poisoned = findings.unwritten + findings.not_finite;
  // One byte in 256 looks like poison.
  const std::uint64_t by_chance =
      size_of(evidence.output.element()) == 1 ? findings.mismatches / 64 : 0;
  if (poisoned > by_chance && findings.mismatches >= poisoned + fewest_for_guesses) {
    if (auto rest = nothing.with(poisoned_elements(findings))) bases.push_back(std::move(*rest));
  }
  for (const Assumption& base : bases) {
    if (const auto found = search.one_more(base)) return {found->made()};
  }
  for (const Assumption& base : bases) {
    if (const auto found = search.several_more(base)) return {found->made()};
  }
  return locate ? search.closest(locate) : Explanation();
}

}  // namespace onegpu::app
