// Subgroups that take turns, as with `if (gl_SubgroupID == turn)`, may take them in any order,
// since Vulkan does not say which of them has invocation 0. Drivers put it first, and so hide a
// barrier that is missing between that invocation's work and the first turn.
#pragma once

#include "sanitizer/module.hpp"

namespace onegpu::app::sanitizer {

/// Numbers the subgroups from the last, if the shader uses their numbers for turns and nothing
/// else. Returns whether it did.
bool reverse_subgroup_turns(Module& module);

}  // namespace onegpu::app::sanitizer
