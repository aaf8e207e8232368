// The role of an operation that knows its right output, and how far a kernel may stray from it.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "arrays/tensor.hpp"
#include "ops/checksums.hpp"

namespace onegpu::app {

/// What a result may differ by.
enum class Tolerance {
  none,        ///< Nothing: the values are those of the textbook f32 loop.
  worst_case,  ///< What any order of sums can lose, on any data.
  likely,      ///< What sums lose in practice on this data; never more than worst_case.
  integers,    ///< For sums of small whole numbers, which are exact.
  probe,       ///< For sums of at most four terms.
  range,       ///< The same, with what a Winograd or FFT kernel loses beside its largest product.
  epilogue,    ///< For exact sums that were scaled to the activation's curve.
};

/// What a Winograd or FFT kernel may lose in any element, as a share of the output's largest
/// magnitude: 512 roundings of an f32, and a sixteenth of one of a tf32.
inline constexpr double normwise_share = 0x1p-15;

/// A block of the output, row by row, before it is rounded to the output's type.
struct Expected {
  std::vector<double> values;
  std::vector<double> bounds;  ///< Unused with Tolerance::none.
  /// The magnitudes of each element's terms, added up. 0, or none at all, where it is not known.
  std::vector<double> magnitudes;
  /// The largest finite magnitude before an activation, if there is one that may have shrunk it.
  double peak = 0;
};

/// Computes any block of the output. It holds its working memory, so each thread has its own.
class Reference {
 public:
  virtual ~Reference() = default;
  virtual void evaluate(const Block& block, Tolerance tolerance, Expected& expected) = 0;
  /// Whether fast mode may give NaN in place of that element, for an Inf or NaN of weight 0.
  virtual bool may_be_nan(std::uint64_t /*index*/) { return false; }
};

/// Stands in for Oracle::reference(), to compute something else from the same tensors. It must not
/// outlive the operation that made it.
using OtherReference = std::function<std::unique_ptr<Reference>(const Arrays& inputs)>;

class Oracle {
 public:
  virtual ~Oracle() = default;

  /// How the reference divides the output.
  [[nodiscard]] virtual Extent extent() const = 0;
  /// `inputs` holds the tensors that are read, and must outlive the result.
  [[nodiscard]] virtual std::unique_ptr<Reference> reference(const Arrays& inputs) const = 0;
  /// What one element of the output costs the reference, in multiply-adds.
  [[nodiscard]] virtual double reference_cost() const = 0;
  /// For Pass::integers, at about the cost of reading the inputs. Empty unless every element of
  /// the output is a whole number that is linear in them.
  [[nodiscard]] virtual Checksums checksums(const Arrays& /*inputs*/) const { return {}; }
};

}  // namespace onegpu::app
