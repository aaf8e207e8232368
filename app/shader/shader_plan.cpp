#include "shader/shader_plan.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>

#include "model/describe.hpp"
#include "model/guest.hpp"
#include "model/text.hpp"
#include "onegpu/detail/rounding.hpp"
#include "shader/expression.hpp"
#include "shader/launch_planner.hpp"
#include "shader/pass_planner.hpp"

namespace onegpu::app {
namespace {

/// What any device allows as the start of a binding, or of one of OpenCL's sub-buffers.
std::uint64_t alignment_for(Api api) { return api == Api::opencl ? 4096 : 256; }

Scope scope_of(const Problem& problem, const Defines& defines) {
  Scope scope(problem);
  for (const auto& [name, text] : defines) scope.define(name, text);
  return scope;
}

std::string hash_of(const Manifest& manifest, const ShaderPlan& plan) {
  const std::string_view text = manifest.file ? std::string_view(manifest.file->text) : "";
  XXH64_hash_t hash = XXH3_64bits(text.data(), text.size());
  for (const PlannedPass& pass : plan.passes) {
    hash = XXH3_64bits_withSeed(pass.code.data(), pass.code.size() * sizeof(std::uint32_t), hash);
  }
  for (const NativeSource& source : plan.native.sources) hash = app::hash_of(source.files, hash);
  return fmt::format("{:016x}", hash);
}

}  // namespace

UserShader::UserShader(const Case& the_case) : manifest_(manifest_of(producer_file(the_case))) {
  if (!is_for_operation(manifest_, the_case)) {
    throw Unsupported(fmt::format("{} names the fields of another operation than {}",
                                  producer_file(the_case), operation_name(the_case.problem)));
  }
  defines_ = combinations(manifest_, the_case).front();
  const Scope scope = scope_of(the_case.problem, defines_);
  for (const Word& requirement : manifest_.requirements) {
    if (scope.number(requirement) != 0) continue;
    throw Unsupported(
        fmt::format("{}: it requires {}", requirement.place.text(), requirement.text));
  }
}

ShaderPlan UserShader::plan(const Operation& operation) const {
  const Scope scope = scope_of(operation.problem(), defines_);
  ShaderPlan plan{.first_tensor = operation.shader_bindings().front()};
  for (const auto& [name, size] : manifest_.scratch) {
    if (std::ranges::count(tensor_names(operation), name.text) > 0) {
      fail(name.place, name.text + " is a tensor of the problem; give the scratch another name");
    }
    const std::uint64_t offset = round_up(plan.scratch_bytes, alignment_for(api()));
    const std::uint64_t words = std::max<std::uint64_t>(divide_up(scope.count(size), 4), 1);
    plan.scratch[name.text] = {offset, 4 * words};
    plan.scratch_bytes = offset + 4 * words;
  }
  const PassSetting setting{manifest_, defines_, operation, scope, plan.scratch};
  if (api() == Api::vulkan) {
    for (const ManifestPass& pass : manifest_.passes) add_pass(setting, pass, plan);
  } else {
    plan.native = plan_launches(setting);
  }
  plan.hash = hash_of(manifest_, plan);
  return plan;
}

}  // namespace onegpu::app
