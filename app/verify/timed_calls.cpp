// A checked run starts from poison, and a timed call from what the call before it left. A kernel
// can tell the two apart, and skip its work or go wrong in the second. So after the timing, a few
// of the values that were left are changed, and the kernel is called as if it were still timed.
#include "verify/timed_calls.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "model/text.hpp"
#include "ops/random.hpp"

namespace onegpu::app {
namespace {

/// Few, so that a kernel which looks at some of its output before it skips the rest does skip.
constexpr std::uint64_t most_planted = 32;
/// A user's shader could count its calls in its scratch, and work only in some of them.
constexpr std::uint64_t calls_of_a_shader = 3;

/// Another value of the same kind, so that it does not look like poison to a kernel.
std::uint32_t plausible_other(const Array& output, std::uint64_t index) {
  if (is_integer(output.element())) return output.bits(index) ^ 0x40U;
  const float value = output.get(index);
  if (!std::isfinite(value)) return encode(output.element(), 1);
  return encode(output.element(), std::abs(value) < 0.25F ? value + 0.5F : value / 2);
}

std::vector<Planted> values_to_plant(const Array& output, std::uint64_t key) {
  std::set<std::uint64_t> indices;
  for (std::uint64_t i = 0; i < std::clamp<std::uint64_t>(output.size() / 8, 1, most_planted);
       ++i) {
    indices.insert(random_bits(key, i) % output.size());
  }
  std::vector<Planted> planted;
  planted.reserve(indices.size());
  for (const std::uint64_t index : indices)
    planted.push_back({index, plausible_other(output, index)});
  return planted;
}

std::uint64_t count_left(const std::vector<Planted>& planted, const Array& output) {
  return std::ranges::count_if(
      planted, [&](const Planted& value) { return output.bits(value.index) == value.bits; });
}

Pattern wrong_when_timed() {
  return {"wrong-when-timed",
          "the first call is right, but not those that follow it on the same buffers, as the timed "
          "ones do"};
}

class TimedCalls {
 public:
  TimedCalls(Examiner& examiner, ResidentSubject& subject, Arrays& inputs, const Array& first)
      : examiner_(examiner),
        subject_(subject),
        inputs_(inputs),
        first_{examiner.operation(), inputs, first},
        name_(examiner.operation().output().name) {}

  void examine() {
    const bool in_place = inputs_.contains(name_);
    if (!in_place) {
      examiner_.judge_repeat(first_, subject_.output_unless(first_.output));
      if (examiner_.failed()) return blame_the_timed_calls();
    }
    const Case& the_case = examiner_.the_case();
    const bool could_count = the_case.by<GuestShader>() && subject_.has_scratch();
    const std::uint64_t first_key =
        random_key(the_case.fresh_seed.value_or(the_case.seed), "planted");
    for (std::uint64_t call = 0; call < (could_count ? calls_of_a_shader : 1); ++call) {
      const Spoiling how = call == 0 ? Spoiling::few : Spoiling::throughout;
      const std::uint64_t key = random_bits(first_key, call);
      in_place ? update_once_more(how, key) : overwrite_once_more(how, key);
      if (examiner_.failed()) return;
    }
    if (!in_place && the_case.by<GuestShader>()) overwrite_everything();
  }

 private:
  void overwrite_once_more(Spoiling how, std::uint64_t key) {
    const std::vector<Planted> planted = values_to_plant(first_.output, key);
    subject_.plant(planted);
    subject_.spoil_scratch(how, key);
    subject_.call();
    const std::optional<Array> output = subject_.output_unless(first_.output);
    if (!output) return;
    if (const std::uint64_t left = count_left(planted, *output); left > 0) {
      blame_skipping(left, planted.size());
    } else {
      judge_call_on_spoilt_scratch(output);
    }
  }

  /// A few changed values would miss a shader that skips a small share of its elements.
  void overwrite_everything() {
    Array changed = first_.output.clone();
    for (std::uint64_t i = 0; i < changed.size(); ++i) {
      changed.set_bits(i, plausible_other(first_.output, i));
    }
    subject_.replace_output(changed);
    subject_.call();
    const std::optional<Array> output = subject_.output_unless(first_.output);
    std::uint64_t left = 0;
    for (std::uint64_t i = 0; output && i < changed.size(); ++i) {
      left += output->bits(i) == changed.bits(i) ? 1 : 0;
    }
    if (left > 0) return blame_skipping(left, changed.size());
    examiner_.judge_repeat(first_, output);
    if (examiner_.failed()) blame_the_timed_calls();
  }

  /// What the timed calls left is the input of one more, which the reference can follow.
  void update_once_more(Spoiling how, std::uint64_t key) {
    Array before = output_now();
    const std::vector<Planted> planted = values_to_plant(before, key);
    std::vector<std::uint64_t> suspects;
    for (const Planted& value : planted) {
      before.set_bits(value.index, value.bits);
      suspects.push_back(value.index);
    }
    subject_.plant(planted);
    subject_.call();
    const Array after = output_now();
    const bool written = count_left(planted, after) == 0;
    std::swap(inputs_.at(name_), before);
    examiner_.judge_sample({first_.operation, inputs_, after},
                           sharpest_tolerance(examiner_.the_case()), suspects, written);
    std::swap(inputs_.at(name_), before);
    if (examiner_.failed() && !written) {
      examiner_.add_fault(
          {"skips-work", fmt::format("a call like the timed ones did not update {}", name_)});
    } else if (examiner_.failed()) {
      blame_the_timed_calls();
    } else {
      subject_.spoil_scratch(how, key);
      judge_call_on_spoilt_scratch(subject_.rerun(first_.output));
    }
  }

  Array output_now() {
    std::optional<Array> output = subject_.output_unless(first_.output);
    return output ? std::move(*output) : first_.output.clone();
  }

  void judge_call_on_spoilt_scratch(const std::optional<Array>& output) {
    examiner_.judge_repeat(first_, output);
    if (examiner_.failed()) examiner_.add_fault(later_calls_are_wrong(subject_));
  }

  void blame_skipping(std::uint64_t left, std::uint64_t changed) {
    examiner_.add_fault({"skips-work", fmt::format("a call like the timed ones did not write {} of "
                                                   "the {} of {} that were changed before it",
                                                   left, count_of(changed, "element"), name_)});
  }

  void blame_the_timed_calls() { examiner_.add_fault(wrong_when_timed()); }

  Examiner& examiner_;
  ResidentSubject& subject_;
  Arrays& inputs_;
  Evidence first_;
  std::string name_;
};

}  // namespace

Tolerance sharpest_tolerance(const Case& the_case) {
  if (the_case.mode == Mode::deterministic) return Tolerance::none;
  const bool tame = the_case.inputs.empty() && the_case.fill != Fill::wide_range &&
                    the_case.fill != Fill::special;
  return tame ? Tolerance::likely : Tolerance::worst_case;
}

Pattern later_calls_are_wrong(const ResidentSubject& subject) {
  if (!subject.has_scratch()) return wrong_when_timed();
  return {"keeps-results",
          "the output depends on what earlier calls left in the scratch, so timed calls do not do "
          "all the work"};
}

void examine_timed_calls(Examiner& examiner, ResidentSubject& subject, Arrays& inputs,
                         const Array& first) {
  TimedCalls(examiner, subject, inputs, first).examine();
}

}  // namespace onegpu::app
