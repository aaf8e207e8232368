// Builds an OpenCL source, and asks the driver about its kernels.
#pragma once

#include "native/opencl/api.hpp"

namespace onegpu::app::opencl {

/// As Driver::compile().
std::shared_ptr<const Module> build_module(const std::shared_ptr<const Context>& context,
                                           const NativeSource& source);

/// Of a module that build_module() gave.
Handle kernel_of(const Module& module, std::size_t kernel);

}  // namespace onegpu::app::opencl
