// A problem of any operation. This is the table of operations: all else walks it.
#pragma once

#include <variant>

#include "onegpu/attention.hpp"
#include "onegpu/conv.hpp"
#include "onegpu/filter.hpp"
#include "onegpu/gemm.hpp"

namespace onegpu {

struct OperationInfo;

using Problem = std::variant<GemmProblem, ConvProblem, FilterProblem, AttentionProblem>;

/// Each makes its operation's row for operations().
OperationInfo describe_operation(const GemmProblem& blank);
OperationInfo describe_operation(const ConvProblem& blank);
OperationInfo describe_operation(const FilterProblem& blank);
OperationInfo describe_operation(const AttentionProblem& blank);

/// These two call the operation's own function of the same name.
Problem resolve(const Problem& problem);
Plan plan(const Problem& problem, const Capabilities& device, const KernelOptions& options = {});

/// Throws InvalidArgument if the problem is invalid, or has a permission that the mode forbids.
void validate(const Problem& problem, Mode mode);

}  // namespace onegpu
