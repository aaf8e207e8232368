// Puts what NVRTC made on the device.
#pragma once

#include "native/cuda/api.hpp"
#include "native/cuda/nvrtc.hpp"

namespace onegpu::app::cuda {

/// Each kernel may then take so much shared memory, static and dynamic together.
std::shared_ptr<const Module> load_module(const std::shared_ptr<Context>& context,
                                          const Image& image, std::uint64_t most_shared_bytes);

/// Of a module that load_module() gave.
Handle function_of(const Module& module, std::size_t kernel);

}  // namespace onegpu::app::cuda
