// What drives a user's kernel. The code calls CUDA and OpenCL kernels native.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "model/case.hpp"

namespace onegpu::app {

enum class Api { vulkan, cuda, opencl };

constexpr std::string_view name(Api api) {
  return std::array{"Vulkan", "CUDA", "OpenCL"}.at(static_cast<std::size_t>(api));
}

}  // namespace onegpu::app
