// The constants and arguments of the passes of routed experts.
#pragma once

#include "planning/interfaces.hpp"

// NOLINTBEGIN(*-duplicate-include)
namespace onegpu::planning {

#include "planning/begin_interfaces.inc"

struct RoutedTiles {
#include "experts/routes.inc"
};
struct GroupPass {
#include "experts/group.inc"
};
struct ConvertedRows {
#include "experts/convert.inc"
};
struct DirectRows {
#include "experts/direct.inc"
};

#include "planning/end_interfaces.inc"

}  // namespace onegpu::planning
// NOLINTEND(*-duplicate-include)
