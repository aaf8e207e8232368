// The passes that every family of attention has around its loop over the keys.
#pragma once

#include <cstdint>
#include <functional>

#include "attention/work.hpp"
#include "planning/draft.hpp"
#include "planning/tile.hpp"

// NOLINTBEGIN(*-duplicate-include)
namespace onegpu::planning {

#include "planning/begin_interfaces.inc"
struct AttentionPass {
#include "attention/attention.inc"
};
struct SubgroupParts {
#include "attention/matrix.inc"
};
struct MergePass {
#include "attention/merge.inc"
};
#include "planning/end_interfaces.inc"

/// A family's loop, in which a workgroup takes one tile of rows and one slice of the keys.
struct KeyLoop {
  Tile tile;
  std::uint64_t most_steps = 0;  ///< Of one dispatch.
  /// It can go on where an earlier dispatch stopped. Otherwise long loops are cut into slices.
  bool resumes = false;
  bool maxima_in_base_2 = false;
  std::function<Dispatch(std::uint64_t workgroups, const AttentionPass& pass)> dispatch;
};

/// Adds the survey of the mask where that pays, the loop, and the merging of its slices.
void add_attention(Draft& draft, const Attention& attention, const KeyLoop& loop);

}  // namespace onegpu::planning
// NOLINTEND(*-duplicate-include)
