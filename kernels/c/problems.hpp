// The C structs as the library's. These throw InvalidArgument.
#pragma once

#include "onegpu/onegpu.h"
#include "onegpu/vulkan.hpp"

namespace onegpu::c {

GemmProblem problem_of(const onegpu_gemm& given);
ConvProblem problem_of(const onegpu_conv& given);
FilterProblem problem_of(const onegpu_filter& given);
KernelOptions options_of(const onegpu_options& given);

}  // namespace onegpu::c
