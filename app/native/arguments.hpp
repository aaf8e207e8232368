// Holds what a manifest gives a kernel against what the compiled kernel takes.
#pragma once

#include <functional>
#include <string>

#include "native/steps.hpp"

namespace onegpu::app {

/// Gives the buffer that a manifest means by a name.
using Ranges = std::function<Range(const std::string& name)>;

/// Each value takes the type of its parameter. Throws InputError, or Unsupported if the device or
/// the problem's types do not suit the kernel.
Launch launch_of(const PlannedLaunch& planned, std::shared_ptr<const Module> module,
                 const Driver& driver, const Ranges& buffers);

}  // namespace onegpu::app
