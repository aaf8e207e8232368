// Picks a row of a variant table: the forced one, or the one whose plan is estimated fastest.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "ops/draft.hpp"
#include "ops/variant.hpp"

namespace onegpu::ops {

struct Candidates {
  std::span<const Variant> table;
  DType type = DType::f32;
  /// Whether a variant is considered without being forced.
  std::function<bool(const Variant&)> suits;
  /// Adds a variant's dispatches, or throws Unsupported.
  std::function<void(Draft&, const Variant&)> add_passes;
};

/// The plan, still without operands. Throws InvalidArgument for an unknown name, or Unsupported.
Plan select(const Candidates& candidates, const Capabilities& device, const KernelOptions& options);

std::vector<VariantInfo> describe(std::span<const Variant> table, const Capabilities& device);

}  // namespace onegpu::ops
