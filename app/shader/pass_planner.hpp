// Compiles one pass of a manifest, and holds what the manifest says against what the shader
// declares.
#pragma once

#include <string>
#include <vector>

#include "shader/expression.hpp"
#include "shader/shader_plan.hpp"

namespace onegpu::app {

struct PassSetting {
  const Manifest& manifest;
  const Defines& defines;
  const Operation& operation;
  const Scope& scope;
};

/// All that a manifest may bind, even those that this problem lacks.
std::vector<std::string> tensor_names(const Operation& operation);

/// The plan must have its scratch. Throws as UserShader::plan() does.
void add_pass(const PassSetting& setting, const ManifestPass& pass, ShaderPlan& plan);

}  // namespace onegpu::app
