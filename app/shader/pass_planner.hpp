// Compiles one pass of a manifest, and holds what the manifest says against what the shader
// declares.
#pragma once

#include "shader/pass_setting.hpp"

namespace onegpu::app {

/// The plan must have its scratch. Throws as UserShader::plan() does.
void add_pass(const PassSetting& setting, const ManifestPass& pass, ShaderPlan& plan);

}  // namespace onegpu::app
