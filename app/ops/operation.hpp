// All that checking, timing and running know of an operation. A new one is a folder that
// implements this, and an overload of make_operation().
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "model/case.hpp"
#include "model/result.hpp"
#include "onegpu/capabilities.hpp"
#include "onegpu/plan.hpp"
#include "ops/checksums.hpp"
#include "ops/tensor.hpp"

namespace onegpu::app {

/// The data of one run of the kernel. No single kind shows every fault.
enum class Pass {
  values,    ///< The case's own: its fill, or its files.
  integers,  ///< Entries of +-1 (bytes of 0 and 255), on which one lost or doubled term shows.
  probe,     ///< Few terms that need every bit, on which narrowed arithmetic shows.
};

inline constexpr std::array<std::string_view, 3> pass_names{"values", "integers", "probe"};
constexpr std::string_view name(Pass pass) { return pass_names.at(static_cast<size_t>(pass)); }

/// What a result may differ by.
enum class Tolerance {
  none,        ///< Nothing: the values are those of the textbook f32 loop.
  worst_case,  ///< What any order of f32 sums can lose, on any data.
  likely,      ///< What f32 sums lose in practice on this data; never more than worst_case.
  integers,    ///< For Pass::integers.
  probe,       ///< For Pass::probe.
};

/// A block of the output, row by row, before it is rounded to the output's type.
struct Expected {
  std::vector<double> values;
  std::vector<double> bounds;  ///< Unused with Tolerance::none.
  /// The magnitudes of each element's terms, added up. 0, or none at all, where it is not known.
  std::vector<double> magnitudes;
};

/// Computes any block of the output. It holds its working memory, so each thread has its own.
class Reference {
 public:
  virtual ~Reference() = default;
  virtual void evaluate(const Block& block, Tolerance tolerance, Expected& expected) = 0;
};

class Operation;

/// A well-known mistake. It is named if the wrong output is right under its assumption.
struct Mistake {
  std::string pattern;
  std::string explanation;
  /// Makes the inputs what the kernel took them for, or puts its output in order. May be empty.
  std::function<void(Arrays& inputs, Array& output)> rearrange;
  /// What the kernel computed, if it is another operation on the same tensors.
  std::shared_ptr<const Operation> instead;
  /// It is judged by the bounds of fast mode, also in deterministic mode.
  bool in_any_order = false;
};

/// A part of the output that is named if all wrong elements lie in it.
struct Region {
  std::string pattern;
  std::string explanation;
  std::function<bool(std::uint64_t index)> contains;
};

class Operation {
 public:
  virtual ~Operation() = default;

  /// One that has the output's name is updated in place.
  [[nodiscard]] virtual std::vector<Tensor> inputs() const = 0;
  [[nodiscard]] virtual Tensor output() const = 0;
  /// How the reference divides the output.
  [[nodiscard]] virtual Extent extent() const = 0;
  [[nodiscard]] virtual double flops() const = 0;
  /// Each input read once and the output written once.
  [[nodiscard]] virtual double bytes() const;
  [[nodiscard]] virtual Plan plan(const Capabilities& device, const KernelOptions& how) const = 0;

  /// `inputs` holds the tensors that are read, and must outlive the result.
  [[nodiscard]] virtual std::unique_ptr<Reference> reference(const Arrays& inputs) const = 0;
  /// What one element of the output costs the reference, in multiply-adds.
  [[nodiscard]] virtual double reference_cost() const = 0;

  /// The passes that are run besides Pass::values.
  [[nodiscard]] virtual std::vector<Pass> extra_passes(Mode /*mode*/) const { return {}; }
  /// The same tensors and sums without the scaling and the activation that would hide a wrong
  /// term. The extra passes run it.
  [[nodiscard]] virtual std::unique_ptr<Operation> plain() const = 0;
  /// Turns freshly generated data into what the pass needs.
  virtual void prepare(Pass /*pass*/, Arrays& /*inputs*/) const {}
  /// For Pass::integers, at about the cost of reading the inputs. Empty unless every element of
  /// the output is a whole number that is linear in them.
  [[nodiscard]] virtual Checksums checksums(const Arrays& /*inputs*/) const { return {}; }

  [[nodiscard]] virtual std::vector<Mistake> mistakes() const { return {}; }
  [[nodiscard]] virtual std::vector<Region> regions() const { return {}; }
  /// Problems that are each simpler in one respect, the boldest step first. Some may be invalid.
  [[nodiscard]] virtual std::vector<Problem> simpler_problems() const = 0;
  /// The invocations of a user's shader: by default, the output's last two axes and the rest.
  [[nodiscard]] virtual Extent shader_grid() const;
  /// The tensors that a user's shader can bind, in order. The first is one that every problem has.
  [[nodiscard]] virtual std::vector<std::string> shader_bindings() const = 0;
  /// The push constants of a user's shader.
  [[nodiscard]] virtual std::vector<std::uint32_t> shader_parameters() const = 0;

  /// A tensor from a file, and the content of its file. Both throw InputError. By default, .npy.
  [[nodiscard]] virtual Array load(const Tensor& tensor, const std::string& path) const;
  [[nodiscard]] virtual std::string serialize(const Array& array, const std::string& path) const;
};

/// The inputs, and the output unless it is one of them.
std::vector<Tensor> tensors_of(const Operation& operation);

/// These throw InvalidArgument.
std::unique_ptr<Operation> make_operation(const GemmProblem& problem);
std::unique_ptr<Operation> make_operation(const ConvProblem& problem);
std::unique_ptr<Operation> make_operation(const FilterProblem& problem);
std::unique_ptr<Operation> operation_of(const Problem& problem);

/// Puts into the problem the data that it takes from the case's input files, and returns the fields
/// that follow from those files, such as a picture's size. Throws InputError.
FieldValues adopt_files(Case& the_case);

}  // namespace onegpu::app
