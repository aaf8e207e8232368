// The role of an operation that knows how its kernels go wrong, so that a failure can be explained.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/case.hpp"
#include "ops/oracle.hpp"
#include "ops/pass_designer.hpp"

namespace onegpu::app {

/// A well-known mistake. It is named if the wrong output is right under its assumption, which is
/// any of the three functions that are not empty.
struct Mistake {
  std::string pattern;
  std::string explanation;
  std::function<void(Arrays& inputs)> misread;  ///< Makes them what the kernel took them for.
  std::function<void(Array& output)> put_in_order;
  OtherReference computed;
  /// It is judged by the bounds of fast mode, also in deterministic mode.
  bool in_any_order = false;
  /// Kernels make it in ways that differ a little, so it is named if it explains most of the error.
  bool roughly = false;
  /// Mistakes that a kernel may make as well. Each computes both, and explains only itself.
  std::function<std::vector<Mistake>()> further;
};

/// A part of the output that is named if all wrong elements lie in it.
struct Region {
  std::string pattern;
  std::string explanation;
  std::function<bool(std::uint64_t index)> contains;
  std::string rest;  ///< What lies outside it, as in "the interior", if that has a name.
};

/// The wrong output of a pass.
struct Symptom {
  Pass pass;
  const Arrays& inputs;
  const Array& output;
  std::vector<std::uint64_t> wrong;  ///< The first wrong element, and some far from it.
};

class FaultCatalogue {
 public:
  virtual ~FaultCatalogue() = default;

  /// For an operation whose passes are made to tell mistakes apart. It is asked before all else,
  /// and its answer needs only a pattern and an explanation.
  [[nodiscard]] virtual std::optional<Mistake> recognize(const Symptom& /*symptom*/) const {
    return {};
  }
  /// The most specific first.
  [[nodiscard]] virtual std::vector<Mistake> mistakes() const = 0;
  /// Those that can only be guessed from what each element of a block lacks, given row by row.
  [[nodiscard]] virtual std::vector<Mistake> guessed_mistakes(
      const Arrays& /*inputs*/, const Block& /*block*/,
      std::span<const double> /*shortfalls*/) const {
    return {};
  }
  /// One that is read off the wrong output itself, so it has only a pattern and an explanation.
  /// `reference` is that of the inputs.
  [[nodiscard]] virtual std::optional<Mistake> evident_mistake(const Arrays& /*inputs*/,
                                                               const Array& /*output*/,
                                                               Reference& /*reference*/,
                                                               Tolerance /*tolerance*/) const {
    return {};
  }
  /// Small faults that a check ought to see. Each explanation is a noun, as in "a dropped term".
  [[nodiscard]] virtual std::vector<Mistake> subtle_mistakes() const { return {}; }
  [[nodiscard]] virtual std::vector<Region> regions() const { return {}; }
  /// Problems that are each simpler in one respect, the boldest step first. Some may be invalid.
  [[nodiscard]] virtual std::vector<Problem> simpler_problems() const = 0;
};

}  // namespace onegpu::app
