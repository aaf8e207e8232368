// Judges the outputs of one case's runs, and keeps what they have shown so far.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "verify/diagnosis.hpp"
#include "verify/examination.hpp"
#include "verify/repeats.hpp"

namespace onegpu::app {

class Examiner {
 public:
  /// The arguments must outlive it.
  Examiner(const Operation& operation, const Case& the_case, const ExaminationOptions& options);

  [[nodiscard]] const Operation& operation() const { return operation_; }
  [[nodiscard]] const Case& the_case() const { return case_; }
  [[nodiscard]] bool checking() const { return case_.verify != Verify::off; }
  [[nodiscard]] bool failed() const;
  /// With the allowance of the case's bound, as far as the runs so far tell it.
  [[nodiscard]] Rules rules(Tolerance tolerance) const;

  /// Those after one that fails are left out.
  void run_extra_passes(Subject& subject);
  /// Lists the pass among those that the kernel was run on.
  void note_pass(Pass pass);
  /// Whether the samples of that pass are right. It records nothing.
  bool passes(const Evidence& evidence, Pass pass, Tolerance tolerance);
  void judge_pass(Evidence evidence, Pass pass);
  /// The first run on the case's own data.
  void judge_values(const Evidence& evidence, Tolerance tolerance);
  /// A further run on that data. No output stands for one with the bits of the first.
  void judge_repeat(const Evidence& first, const std::optional<Array>& output);
  /// Some samples and the suspects, of a run on other data than any pass has.
  void judge_sample(const Evidence& evidence, Tolerance tolerance,
                    std::vector<std::uint64_t> suspects, bool suspects_written);

  /// Fails the case for something that is no wrong element, or that says why there are some.
  void add_fault(Pattern fault) { faults_.push_back(std::move(fault)); }

  /// `output` is that of judge_values().
  Examination finish(Array output);

 private:
  /// A wrong output, explained.
  struct Failure {
    std::uint64_t mismatches = 0;
    std::string summary;
    Diagnosis diagnosis;
    std::vector<std::string> details;
    Pass pass = Pass::values;
  };

  /// Under the case's bound. It records nothing but that bound's allowance.
  Findings inspect(const Evidence& evidence, Tolerance tolerance, const CheckScope& scope);
  void allow_for_fixed_epilogue(Pass pass, Evidence& evidence, Findings& findings);
  bool flushes_f16_subnormals(const Evidence& evidence);
  void record(const Evidence& evidence, Pass pass, Tolerance tolerance, const Findings& findings);
  void note_errors(const Findings& findings);
  [[nodiscard]] bool passes_normwise(const Evidence& evidence, Tolerance tolerance,
                                     const Findings& findings) const;
  [[nodiscard]] CheckScope scope(Pass pass) const;
  [[nodiscard]] std::vector<Pattern> patterns() const;
  [[nodiscard]] std::vector<std::string> explanation() const;
  [[nodiscard]] bool values_say_little() const;

  const Operation& operation_;
  std::unique_ptr<Operation> plain_;  ///< A diagnosis may refer to it.
  const Case& case_;
  const ExaminationOptions& options_;
  bool full_;
  double allowance_ = 0;  ///< What Bound::normwise added in the latest check.
  Tolerance values_tolerance_ = Tolerance::none;
  std::uint64_t unbounded_ = 0;  ///< Elements of the case's own data for which any value passes.
  Clues clues_;
  Verification verification_;
  std::optional<Failure> failure_;
  std::vector<Pattern> faults_;
  std::optional<Marks> marks_;
  Repeats repeats_;
};

}  // namespace onegpu::app
