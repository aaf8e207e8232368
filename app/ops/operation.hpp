// All that checking, timing and running know of an operation, as a few roles. A new operation is a
// folder that implements them, and an overload of make_operation().
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "arrays/tensor.hpp"
#include "model/case.hpp"
#include "model/result.hpp"
#include "onegpu/capabilities.hpp"
#include "onegpu/plan.hpp"
#include "ops/fault_catalogue.hpp"
#include "ops/oracle.hpp"
#include "ops/pass_designer.hpp"

namespace onegpu::app {

/// The role that running and timing need: the tensors, the work, and the library's plan for it.
class Computation {
 public:
  virtual ~Computation() = default;

  /// As it was given.
  [[nodiscard]] virtual Problem problem() const = 0;
  /// One that has the output's name is updated in place.
  [[nodiscard]] virtual std::vector<Tensor> inputs() const = 0;
  [[nodiscard]] virtual Tensor output() const = 0;
  /// The factor by which a call multiplies what the output held. 0 unless it is updated in place.
  [[nodiscard]] virtual double feedback() const { return 0; }
  [[nodiscard]] virtual double flops() const = 0;
  /// Each input read once and the output written once.
  [[nodiscard]] virtual double bytes() const;
  /// As the library takes it, with any generated data that is part of a problem there.
  [[nodiscard]] virtual Problem library_problem() const { return problem(); }
  [[nodiscard]] Plan plan(const Capabilities& device, const KernelOptions& how) const {
    return onegpu::plan(library_problem(), device, how);
  }
};

/// The role that says how a user's shader is called.
class ShaderConvention {
 public:
  virtual ~ShaderConvention() = default;

  /// Its invocations.
  [[nodiscard]] virtual Extent shader_grid() const = 0;
  /// The tensors that it can bind, in order. The first is one that every problem has.
  [[nodiscard]] virtual std::vector<std::string> shader_bindings() const = 0;
  /// Its push constants.
  [[nodiscard]] virtual std::vector<std::uint32_t> shader_parameters() const = 0;
};

/// The role that says how tensors are kept in files: by default, as .npy. Both throw InputError.
class TensorFiles {
 public:
  virtual ~TensorFiles() = default;

  [[nodiscard]] virtual Array load(const Tensor& tensor, const std::string& path) const;
  /// The content of a file.
  [[nodiscard]] virtual std::string serialize(const Array& array, const std::string& path) const;
};

class Operation : public Computation,
                  public Oracle,
                  public PassDesigner,
                  public FaultCatalogue,
                  public ShaderConvention,
                  public TensorFiles {};

/// The inputs, and the output unless it is one of them.
std::vector<Tensor> tensors_of(const Computation& computation);

/// What a user's shader is compiled with: DTYPE_F16 for the first input's type, and for each
/// tensor that it can bind, a macro such as DTYPE_B_Q4_0.
std::vector<std::string> type_macros(const Operation& operation);

/// These throw InvalidArgument.
std::unique_ptr<Operation> make_operation(const GemmProblem& problem);
std::unique_ptr<Operation> make_operation(const ConvProblem& problem);
std::unique_ptr<Operation> make_operation(const FilterProblem& problem);
std::unique_ptr<Operation> make_operation(const AttentionProblem& problem);
std::unique_ptr<Operation> operation_of(const Problem& problem);

/// Puts into the problem the data that it takes from the case's input files, and returns the fields
/// that follow from those files, such as a picture's size. Throws InputError.
FieldValues adopt_files(Case& the_case);

}  // namespace onegpu::app
