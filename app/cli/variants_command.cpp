#include <fmt/format.h>

#include <algorithm>

#include "cli/case_flags.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/device_choice.hpp"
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
  Table table{
      .columns = {{"op"}, {"variant"}, {"types"}, {"modes"}, {"how it works"}, {"why not here"}}};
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
std::string chosen_for(const Case& the_case, const Capabilities& device) {
  try {
    return plan_of(the_case, device).variant;
  } catch (const Unsupported&) {
    return {};
  }
}

Table answers_for(Case the_case, const Capabilities& device) {
  const std::string chosen = chosen_for(the_case, device);
  Table table{.columns = {{"variant"},
                          {"runs it"},
                          {"dispatches", Align::right},
                          {"scratch bytes", Align::right},
                          {"why not"}}};
  for (const VariantInfo& variant : model_of(the_case.problem).variants(device)) {
    the_case.variant = variant.name;
    try {
      const Plan plan = plan_of(the_case, device);
      table.rows.push_back({{variant.name},
                            {variant.name == chosen ? "chosen" : "yes", Tone::good},
                            {std::to_string(plan.dispatches.size())},
                            {std::to_string(plan.scratch * sizeof(float))},
                            {}});
    } catch (const Unsupported& refusal) {
      table.rows.push_back({{variant.name}, {"no", Tone::doubtful}, {}, {}, {refusal.what()}});
    }
  }
  return table;
}

void show_for(const Capabilities& device, const Workload& problems, const Arguments& arguments) {
  if (problems.empty()) print(to_terminal(catalogue(device, arguments), use_colour()));
  for (const Entry& entry : problems) {
    print(fmt::format("\n{}\n{}", entry_id(entry),
                      to_terminal(answers_for(entry.the_case, device), use_colour())));
  }
}

ExitCode show_variants(const Arguments& arguments) {
  Settings settings = settings_from(arguments);
  const bool has_problem = !settings.empty();
  if (arguments.has("OP"))
    put(settings, "op", {std::string(model_named(arguments.value("OP")).name)});
  const Workload problems = has_problem ? workload_from_flags(settings) : Workload{};
  try {
    for (const DeviceOptions& options : chosen_devices(arguments)) {
      const Device device(options);
      print(fmt::format("Device: {}\n", device_text(device_record(device.info()))));
      show_for(device.capabilities(), problems, arguments);
    }
  } catch (const NoDevice& error) {
    if (arguments.has("--device")) throw;
    log_warning(fmt::format("{}\nThis is for a device that lacks no feature.", error.what()));
    show_for(complete_capabilities(), problems, arguments);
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
      .notes = "A problem is given with the flags of its operation's command.",
      .example = "gemm --m 1 --n 4096 --k 4096 --dtype f16",
      .options = joined({{operation, device_flag()}, how, hidden_problem_flags()}),
      .run = show_variants};
}

}  // namespace onegpu::app
