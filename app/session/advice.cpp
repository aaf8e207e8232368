#include "session/advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "model/describe.hpp"
#include "model/text.hpp"
#include "shader/draft.hpp"
#include "shader/shader_plan.hpp"

namespace onegpu::app {
namespace {

void offer_draft(const PlannedPass& pass, const Operation& operation, Result& result) {
  if (const auto draft = draft_if_unconventional(pass.source, reflect(pass.code), operation)) {
    add_line(result,
             fmt::format("{}. This manifest may be nearer:\n{}", draft->reason, trim(draft->text)));
  }
}

std::set<std::string> buffers_of(const PlannedLaunch& launch) {
  std::set<std::string> buffers;
  for (const PlannedArgument& argument : launch.arguments) {
    if (argument.buffer) buffers.insert(*argument.buffer);
  }
  return buffers;
}

/// Two kernels that are both given just the inputs and the output cannot be two stages, unless the
/// second works in place.
void note_unchained_passes(const ShaderPlan& plan, const Operation& operation, Result& result) {
  const std::vector<PlannedLaunch>& launches = plan.native.launches;
  const auto kernel = [&](const PlannedLaunch& launch) {
    return plan.native.sources.at(launch.source).kernels.at(launch.kernel);
  };
  const auto first = std::ranges::adjacent_find(launches, [&](const auto& one, const auto& next) {
    return kernel(one) != kernel(next) && buffers_of(one) == buffers_of(next);
  });
  if (!plan.scratch.empty() || first == launches.end()) return;
  add_line(
      result,
      fmt::format(
          "{1} is given the same buffers as {0} ({2}). If it is to go on from "
          "what {0} wrote to {3}, it needs that as its input: put a scratch buffer between them",
          kernel(first[0]), kernel(first[1]), fmt::join(buffers_of(*first), ", "),
          operation.output().name));
}

void note_null_pointers(const ShaderPlan& plan, const Operation& operation, Result& result) {
  std::set<std::string> absent;
  for (const PlannedLaunch& launch : plan.native.launches) absent.merge(buffers_of(launch));
  for (const Tensor& tensor : tensors_of(operation)) absent.erase(tensor.name);
  for (const auto& [name, where] : plan.scratch) absent.erase(name);
  for (const std::string& name : absent) {
    add_line(result, fmt::format("this problem has no {}, so a pointer to it is null", name));
  }
}

/// A driver that runs the threads in turn gives the same wrong output each time, which hides it.
void note_missing_barriers(const ShaderPlan& plan, Result& result) {
  for (const NativeSource& source : plan.native.sources) {
    const std::string text = as_one_text(source.files);
    const std::vector<Token> tokens = tokens_of(text);
    const auto waits = [](Token token) {
      return token.find("barrier") != Token::npos || token.find("sync") != Token::npos ||
             token.find("work_group") != Token::npos;
    };
    const bool shares = contains(tokens, "__local") || contains(tokens, "__shared__");
    if (!shares || std::ranges::any_of(tokens, waits)) continue;
    add_line(result,
             fmt::format("{} has shared memory but no barrier: a thread sees what others put "
                         "there only after one, and nothing that none of them put there, "
                         "such as a tile's halo",
                         source.files.front().name));
  }
}

/// Guard zones would hide from these tools where a tensor ends.
void offer_sanitizer(Case the_case, Api api, const std::string& rerun_flags, Result& result) {
  the_case.guard_zones = the_case.shrink = the_case.cold_too = false;
  the_case.save = the_case.save_inputs = the_case.error_map = "";
  the_case.iterations = 1;
  the_case.cache = Cache::hot;
  the_case.verify = Verify::off;
  const std::string command = rerun_command(the_case);
  if (api == Api::opencl) {
    // The simulator is a device of its own.
    return add_line(result, "for the line of a bad access or a race, run: oclgrind --data-races " +
                                command + " --alone");
  }
  add_line(result,
           fmt::format("for the line of a bad access (or with --tool racecheck, of a race), run: "
                       "compute-sanitizer --target-processes all --padding 65536 "
                       "--show-backtrace device {}{}{}",
                       command, rerun_flags, rerun_flags.ends_with("--alone") ? "" : " --alone"));
}

}  // namespace

void add_advice(const Case& the_case, const std::string& rerun_flags, Result& result) {
  if (!the_case.by<GuestShader>() || (result.status != Status::failed && !result.ended_worker))
    return;
  try {
    const UserShader shader(the_case);
    if (shader.api() == Api::vulkan && shader.has_manifest()) return;
    const auto operation = operation_of(the_case.problem);
    const ShaderPlan plan = shader.plan(*operation);
    if (shader.api() == Api::vulkan) return offer_draft(plan.passes.front(), *operation, result);
    if (result.ended_worker) note_null_pointers(plan, *operation, result);
    note_unchained_passes(plan, *operation, result);
    note_missing_barriers(plan, result);
    if (the_case.guard_zones) offer_sanitizer(the_case, shader.api(), rerun_flags, result);
  } catch (const std::runtime_error&) {
    return;  // Its files were edited meanwhile.
  }
}

}  // namespace onegpu::app
