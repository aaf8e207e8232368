// Works out the passes of a manifest whose sources are CUDA or OpenCL.
#pragma once

#include <array>
#include <string_view>

#include "shader/pass_setting.hpp"

namespace onegpu::app {

/// What an argument may put around a buffer, or around the size of one.
inline constexpr auto buffer_functions = std::to_array<std::string_view>(
    {"address", "local", "f64", "f32", "f16", "bf16", "s32", "s8", "u8"});

/// Throws as UserShader::plan() does.
LaunchPlan plan_launches(const PassSetting& setting);

}  // namespace onegpu::app
