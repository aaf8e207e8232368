// The role of an operation that knows on which data each kind of fault shows.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

#include "ops/oracle.hpp"

namespace onegpu::app {

/// The data of one run of the kernel. No single kind shows every fault.
enum class Pass {
  values,    ///< The case's own: its fill, or its files.
  integers,  ///< Entries of +-1 (bytes of 0 and 255), on which one lost or doubled term shows.
  probe,     ///< Few terms that need every bit, on which narrowed arithmetic shows.
  epilogue,  ///< Exact sums that lie where the factors, the addends and the activation all show.
};

inline constexpr std::array<std::string_view, 4> pass_names{"values", "integers", "probe",
                                                            "epilogue"};
constexpr std::string_view name(Pass pass) { return pass_names.at(static_cast<size_t>(pass)); }

/// Whether the pass is meant for PassDesigner::plain(), and not for the operation itself.
constexpr bool runs_plain(Pass pass) { return pass == Pass::integers || pass == Pass::probe; }

class Operation;

class PassDesigner {
 public:
  virtual ~PassDesigner() = default;

  /// The passes that are run before Pass::values.
  [[nodiscard]] virtual std::vector<Pass> extra_passes(Mode mode) const = 0;
  /// Turns freshly generated data into what the pass needs.
  virtual void shape_data(Pass pass, Arrays& inputs) const = 0;
  /// The same tensors and sums without the scaling and the activation that would hide a wrong term.
  [[nodiscard]] virtual std::unique_ptr<Operation> plain() const = 0;
  /// What a kernel gives for plain() if it has parts of this operation's epilogue compiled in.
  [[nodiscard]] virtual std::vector<OtherReference> fixed_epilogues() const { return {}; }
};

}  // namespace onegpu::app
