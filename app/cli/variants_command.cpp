#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <variant>

#include "cli/case_flags.hpp"
#include "cli/commands.hpp"
#include "cli/device_choice.hpp"
#include "cli/guest_options.hpp"
#include "console/console.hpp"
#include "model/guest.hpp"
#include "onegpu/resources.hpp"
#include "report/summary.hpp"
#include "report/table.hpp"
#include "report/text.hpp"
#include "run/user_kernel.hpp"
#include "run/user_shader.hpp"
#include "shader/compiler.hpp"
#include "suite/selection.hpp"

namespace onegpu::app {
namespace {

std::string types_of(const VariantInfo& variant) {
  std::vector<std::string_view> names;
  for (const DType type : variant.dtypes) names.push_back(name(type));
  return fmt::format("{}", fmt::join(names, " "));
}

Table catalogue(const Capabilities& device, const Arguments& arguments) {
  Table table{.columns = {{"op"},
                          {"variant"},
                          {"types"},
                          {"modes"},
                          {"how it works", Align::left, Importance::high},
                          {"why not here"}}};
  for (const OperationModel& operation : operation_models()) {
    if (arguments.has("OP") && &model_named(arguments.value("OP")) != &operation) continue;
    for (const VariantInfo& variant : operation.variants(device)) {
      table.rows.push_back({{std::string(operation.name)},
                            {variant.name},
                            {types_of(variant)},
                            {variant.deterministic ? "both" : "fast"},
                            {variant.description},
                            {variant.unavailable_reason, Tone::doubtful}});
    }
  }
  return table;
}

/// The plan's variant, or nothing if no variant runs the case.
std::string chosen_for(const Case& the_case, const Capabilities& device, const Device* compiler) {
  const KernelOptions how{.mode = the_case.mode,
                          .variant = the_case.variant,
                          .matrix_units = the_case.matrix_units,
                          .known_answers = false,
                          .portable = the_case.portable};
  try {
    const Problem problem = operation_of(the_case.problem)->library_problem();
    if (compiler == nullptr) return plan(problem, device, how).variant;
    return compiler->compiler().compile(problem, how).plan().variant;
  } catch (const Unsupported&) {
    return {};
  }
}

Cell cell_of(const std::optional<std::uint64_t>& figure, Tone tone = Tone::plain) {
  return {figure ? std::to_string(*figure) : "", tone};
}

std::vector<Cell> row_that_runs(const std::string& kernel, const std::string& answer,
                                std::size_t dispatches, std::uint64_t scratch_bytes,
                                const Resources& used) {
  return {{kernel},
          {answer, Tone::good},
          {std::to_string(dispatches)},
          {std::to_string(scratch_bytes)},
          cell_of(used.registers),
          cell_of(used.spilled_bytes, used.spilled_bytes > 0U ? Tone::doubtful : Tone::plain),
          {}};
}

std::vector<Cell> row_that_cannot_run(const std::string& kernel, const std::exception& why) {
  return {{kernel}, {"no", Tone::doubtful}, {}, {}, {}, {}, {why.what()}};
}

std::vector<Cell> shader_row(const Case& the_case, const Device* compiler) {
  const std::string kernel = guest_name(the_case);
  try {
    const UserShader shader(the_case);
    const auto operation = operation_of(the_case.problem);
    const ShaderPlan plan = shader.plan(*operation);
    if (shader.api() != Api::vulkan) {
      const auto driver =
          open_driver(shader.api(), compiler != nullptr ? &compiler->info() : nullptr);
      return row_that_runs(kernel, "yes", plan.native.launches.size(), plan.scratch_bytes,
                           kernel_program(*driver, shader)(*operation).resources);
    }
    return row_that_runs(kernel, "yes", plan.passes.size(), plan.scratch_bytes,
                         compiler != nullptr ? resources_of(*compiler, plan) : Resources());
  } catch (const Unsupported& refusal) {
    return row_that_cannot_run(kernel, refusal);
  } catch (const CompileError& error) {
    return row_that_cannot_run(kernel, error);
  }
}

/// All that the driver says of each of the plan's kernels.
Remark statistics_of(const Plan& plan, const Device& compiler) {
  std::vector<std::string> lines;
  for (const Kernel& kernel : kernels_of(plan)) {
    std::vector<std::string> figures;
    for (const auto& [figure, value] : compiler.statistics(kernel)) {
      figures.push_back(fmt::format("{} {}", figure, value));
    }
    if (figures.empty()) figures.emplace_back("the driver reports nothing");
    lines.push_back(fmt::format("{}: {}", kernel.shader, fmt::join(figures, ", ")));
  }
  return {{plan.variant}, fmt::format("{}", fmt::join(lines, "\n"))};
}

/// `compiler` is null where there is no device.
Document answers_for(Case the_case, const Capabilities& device, const Device* compiler,
                     bool all_statistics) {
  const std::string chosen = chosen_for(the_case, device, compiler);
  Document document;
  Table table{.columns = {{"variant"},
                          {"runs it"},
                          {"dispatches", Align::right},
                          {"scratch bytes", Align::right},
                          {"registers", Align::right},
                          {"spilled bytes", Align::right},
                          {"why not"}}};
  for (const VariantInfo& variant : model_of(the_case.problem).variants(device)) {
    the_case.variant = variant.name;
    try {
      const Plan plan = plan_of(the_case, device);
      Resources used;
      if (compiler != nullptr) {
        used = resources_from(compiler->statistics(kernels_of(plan).front()));
        if (all_statistics) document.remarks.push_back(statistics_of(plan, *compiler));
      }
      table.rows.push_back(row_that_runs(variant.name, variant.name == chosen ? "chosen" : "yes",
                                         plan.dispatches.size(), plan.scratch * sizeof(float),
                                         used));
    } catch (const Unsupported& refusal) {
      table.rows.push_back(row_that_cannot_run(variant.name, refusal));
    }
  }
  document.tables.push_back(std::move(table));
  return document;
}

/// Where there is no device, a plan and a choice are shown for this one.
Capabilities complete_capabilities() {
  return {
      .max_workgroup_invocations = 1024,
      .max_shared_bytes = 48 * 1024,
      .max_buffer_bytes = std::uint64_t{1} << 40,
      .subgroup_size = 32,
      .subgroup_arithmetic = true,
      .storage_16bit = true,
      .round_to_nearest = true,
      .preserve_inf_nan = true,
      .preserve_subnormals = true,
      .matrix_shapes = {{DType::f16, 16, 16, 16}, {DType::bf16, 16, 16, 16}},
  };
}

void show_for(const Device* opened, const Workload& problems, const Arguments& arguments) {
  const Capabilities device = opened != nullptr ? opened->capabilities() : complete_capabilities();
  if (problems.empty()) print(to_terminal(catalogue(device, arguments), stdout_terminal()));
  for (auto next = problems.begin(); next != problems.end();) {
    const Entry& entry = *next++;
    Document answers = answers_for(entry.the_case, device, opened, arguments.is_on("--statistics"));
    for (; next != problems.end() && is_guest(next->the_case); ++next) {
      answers.tables.front().rows.push_back(shader_row(next->the_case, opened));
    }
    print(fmt::format("\n{}\n{}", printable(entry_id(entry)),
                      to_terminal(answers, stdout_terminal())));
  }
}

ExitCode show_variants(const Arguments& arguments) {
  Settings settings = settings_from(arguments);
  const bool has_problem = !settings.empty();
  if (arguments.is_on("--statistics") && !has_problem) {
    throw InputError("--statistics needs a problem, since kernels are compiled for one");
  }
  if (arguments.has("OP"))
    put(settings, "op", {std::string(model_named(arguments.value("OP")).name)});
  Workload problems = has_problem ? workload_from_flags(settings) : Workload{};
  add_guests(problems, {});
  check_case_files(problems);
  try {
    for (DeviceOptions& options : chosen_devices(arguments)) {
      use_stored_profile(arguments, options);
      const Device device(options);
      const Document heading{.opening = {"Device: " + device_text(device_record(device.info()))}};
      print(to_terminal(heading, stdout_terminal()));
      show_for(&device, problems, arguments);
    }
  } catch (const NoDevice& error) {
    if (arguments.has("--device")) throw;
    log_warning(fmt::format("{}\nThis is for a device that lacks no feature.", error.what()));
    show_for(nullptr, problems, arguments);
  }
  return ExitCode::ok;
}

}  // namespace

Command variants_command() {
  Option operation{.name = "OP", .help = "List only this operation's variants"};
  for (const OperationModel& model : operation_models()) operation.choices.emplace_back(model.name);
  std::vector<Option> how = case_option_flags();
  constexpr std::array<std::string_view, 5> kept{"--mode", "--no-matrix-units", "--portable",
                                                 "--shader", "--define"};
  std::erase_if(how, [&](const Option& o) { return std::ranges::count(kept, o.name) == 0; });
  return {
      .name = "variants",
      .summary = "List the kernel variants; for a problem, which can run it and which is chosen",
      .notes =
          "A problem is given with the flags of its operation's command. The registers and spills\n"
          "of each variant's main kernel are then shown, where the driver reports them.",
      .example = "gemm --m 1 --n 4096 --k 4096 --dtype f16",
      .options = joined({{operation,
                          device_flag(),
                          profile_flag(),
                          no_stored_profile_flag(),
                          {"--statistics", "", "Show all that the driver reports of every kernel"}},
                         how,
                         hidden_problem_flags()}),
      .run = show_variants};
}

}  // namespace onegpu::app
