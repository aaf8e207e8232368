// The role of an operation that knows on which data each kind of fault shows.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "ops/oracle.hpp"

namespace onegpu::app {

/// The data of a run of the kernel. No single kind shows every fault.
enum class Pass {
  values,    ///< The case's own: its fill, or its files.
  integers,  ///< Entries of +-1 (bytes of 0 and 255), on which one lost or doubled term shows.
  sparse,    ///< The same where those sums are too large to be exact: a share of the terms.
  probe,     ///< Few terms that need every bit, on which narrowed arithmetic shows.
  epilogue,  ///< Exact sums that lie where the factors, the addends and the activation all show.
  fused_sparse,  ///< Sparse data, with the problem's own epilogue.
  fused_probe,   ///< The probe, with the problem's own epilogue.
  range,         ///< Few terms that are very large or very small.
  fresh,         ///< The case's own fill, from another seed.
  routing,       ///< The data of `integers`, with rows that are spread over experts in other ways.
  // Of attention.
  counts,   ///< Equal scores, so that each key counts once.
  sums,     ///< The same with a few large values, beside which a 16-bit sum loses the others.
  rising,   ///< Large scores whose maximum keeps growing.
  picks,    ///< Each query picks one key.
  weights,  ///< A few keys share the weight.
  scores,   ///< Scores that need every bit of Q and K.
};

struct PassTraits {
  std::string_view name;
  std::string_view data;  ///< For messages, after "wrong on".
  bool plain;             ///< It is meant for PassDesigner::plain(), not for the operation itself.
  Tolerance tolerance;    ///< In fast mode.
  /// The multiply-adds that the reference may spend on samples, where the pass's faults show in
  /// many elements at once. With 0, the case's --verify decides.
  double budget = 0;
};

/// In the order of Pass.
inline constexpr auto pass_table = std::to_array<PassTraits>({
    {"values", "", false, Tolerance::worst_case},
    {"integers", "inputs of +1 and -1", true, Tolerance::integers},
    {"sparse", "sparse small integers", true, Tolerance::integers},
    {"probe", "the precision probe", true, Tolerance::probe, 0x1p28},
    {"epilogue", "exact sums with the epilogue", false, Tolerance::epilogue, 0x1p26},
    {"fused-sparse", "sparse sums with the epilogue", false, Tolerance::epilogue},
    {"fused-probe", "the precision probe with the epilogue", false, Tolerance::probe, 0x1p25},
    {"range", "very large and very small inputs", false, Tolerance::range, 0x1p25},
    {"fresh", "data from the fresh seed", false, Tolerance::worst_case, 0x1p26},
    {"routing", "other routings", true, Tolerance::integers},
    {"counts", "equal scores", false, Tolerance::integers},
    {"sums", "the probe for 16-bit sums", false, Tolerance::integers},
    {"rising", "large and rising scores", false, Tolerance::worst_case},
    {"picks", "queries that each pick one key", false, Tolerance::worst_case},
    {"weights", "a few keys that share the weight", false, Tolerance::worst_case},
    {"scores", "the precision probe of the scores", false, Tolerance::worst_case},
});

constexpr const PassTraits& traits(Pass pass) { return pass_table.at(static_cast<size_t>(pass)); }
constexpr std::string_view name(Pass pass) { return traits(pass).name; }

/// Sparse data may need several runs to give every term a turn. Other passes have one.
struct PassRun {
  PassRun(Pass of, std::uint64_t number = 0) : pass(of), round(number) {}  // NOLINT(*-explicit-*)

  Pass pass;
  std::uint64_t round;
};

class Operation;

class PassDesigner {
 public:
  virtual ~PassDesigner() = default;

  /// What is run before Pass::values.
  [[nodiscard]] virtual std::vector<PassRun> extra_passes(Mode mode) const = 0;
  /// An input whose values no fill can give, such as indices. Nothing for any other.
  [[nodiscard]] virtual std::optional<Array> own_data(const Tensor& /*tensor*/, PassRun /*run*/,
                                                      std::uint64_t /*seed*/) const {
    return {};
  }
  /// Turns freshly generated data into what the pass needs.
  virtual void shape_data(PassRun run, Arrays& inputs) const = 0;
  /// What a kernel in fast mode may lose on that data.
  [[nodiscard]] virtual Tolerance tolerance(Pass pass) const { return traits(pass).tolerance; }
  /// The same tensors and sums without the scaling and the activation that would hide a wrong term.
  [[nodiscard]] virtual std::unique_ptr<Operation> plain() const = 0;
  /// What a kernel gives for plain() if it has parts of this operation's epilogue compiled in.
  [[nodiscard]] virtual std::vector<OtherReference> fixed_epilogues() const { return {}; }
  /// The reference of a kernel that may take subnormal f16 inputs for zero, if there are f16
  /// inputs.
  [[nodiscard]] virtual OtherReference flushing_reference() const { return {}; }
};

}  // namespace onegpu::app
