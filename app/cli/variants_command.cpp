#include <fmt/format.h>

#include <algorithm>
#include <variant>

#include "cli/case_flags.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/device_choice.hpp"
#include "onegpu/resources.hpp"
#include "report/summary.hpp"
#include "report/table.hpp"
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
  const Planner planner = [&](const KernelOptions& options) {
    return std::visit([&](const auto& problem) { return plan(problem, device, options); },
                      the_case.problem);
  };
  const KernelOptions how{the_case.mode, the_case.variant, the_case.matrix_units};
  try {
    return (compiler != nullptr ? plan_without_spills(*compiler, planner, how) : planner(how))
        .variant;
  } catch (const Unsupported&) {
    return {};
  }
}

Cell cell_of(const std::optional<std::uint64_t>& figure, Tone tone = Tone::plain) {
  return {figure ? std::to_string(*figure) : "", tone};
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
      table.rows.push_back(
          {{variant.name},
           {variant.name == chosen ? "chosen" : "yes", Tone::good},
           {std::to_string(plan.dispatches.size())},
           {std::to_string(plan.scratch * sizeof(float))},
           cell_of(used.registers),
           cell_of(used.spilled_bytes, used.spilled_bytes > 0U ? Tone::doubtful : Tone::plain),
           {}});
    } catch (const Unsupported& refusal) {
      table.rows.push_back(
          {{variant.name}, {"no", Tone::doubtful}, {}, {}, {}, {}, {refusal.what()}});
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
  for (const Entry& entry : problems) {
    const Document answers =
        answers_for(entry.the_case, device, opened, arguments.is_on("--statistics"));
    print(fmt::format("\n{}\n{}", entry_id(entry), to_terminal(answers, stdout_terminal())));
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
  const Workload problems = has_problem ? workload_from_flags(settings) : Workload{};
  try {
    for (const DeviceOptions& options : chosen_devices(arguments)) {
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
  Option operation{.name = "OP", .help = "Only this operation's"};
  for (const OperationModel& model : operation_models()) operation.choices.emplace_back(model.name);
  std::vector<Option> how = case_option_flags();
  std::erase_if(
      how, [](const Option& o) { return o.name != "--mode" && o.name != "--no-matrix-units"; });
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
                          {"--statistics", "", "Show all that the driver reports of every kernel"}},
                         how,
                         hidden_problem_flags()}),
      .run = show_variants};
}

}  // namespace onegpu::app
