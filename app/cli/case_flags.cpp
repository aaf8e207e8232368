#include "cli/case_flags.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "console/console.hpp"
#include "import/importer.hpp"
#include "model/text.hpp"
#include "suite/builtin.hpp"
#include "suite/guests.hpp"
#include "suite/loader.hpp"

namespace onegpu::app {
namespace {

std::string value_name(const Field& row) {
  if (!row.value_name.empty()) return std::string(row.value_name);
  switch (row.kind) {
    case FieldKind::integer:
      return "N";
    case FieldKind::real:
      return "X";
    case FieldKind::toggle:
      return "";
    case FieldKind::path:
      return "FILE";
    case FieldKind::named_path:
      return "NAME=FILE";
    default:
      return "NAME";
  }
}

/// The choices, and the default where it is worth a word.
std::string values_help(const Field& row, const Case& blank) {
  std::string help = row.choices.empty() ? "" : fmt::format(": {}", fmt::join(row.choices, ", "));
  if (row.required) return help + " (required)";
  const std::vector<FieldValue> usual = row.get(blank);
  if (usual.empty() || row.derived || row.kind == FieldKind::toggle) return help;
  const std::string text = to_text(usual[0]);
  return text.empty() ? help : fmt::format("{} (default {})", help, text);
}

Option flag_for(const Field& row, const Case& blank, std::string group) {
  return {.name = flag_name(row.name),
          .value = value_name(row),
          .help = std::string(row.help) + values_help(row, blank),
          .group = std::move(group),
          .repeatable = row.many != Many::refused,
          .choices = {row.choices.begin(), row.choices.end()}};
}

/// Suites alone set the other labels.
bool is_flag(const Field& row) {
  return !row.label || row.name == "name" || row.name == "threshold";
}

void add_list(Setting& setting, const Field& row, const std::string& text) {
  if (row.many == Many::collect || row.kind == FieldKind::path || row.label) {
    return setting.values.push_back({text});
  }
  Setting list{setting.key};
  for (const std::string_view item : split(text, ',')) list.values.push_back({std::string(item)});
  refuse_split_numbers(list, row);
  setting.values.insert(setting.values.end(), list.values.begin(), list.values.end());
}

Workload finished(Workload workload, const Settings& flags) {
  // A file may be from a release that had other variants, so there such a case is only unsupported.
  if (find_setting(flags, "variant") != nullptr) check_variant_names(workload);
  tell_shaders_apart(workload);
  merge_repeats(workload);
  return workload;
}

}  // namespace

std::vector<Option> problem_flags(const OperationModel& operation) {
  const Case blank{.problem = operation.blank};
  std::vector<Option> flags;
  for (const Field& row : operation.fields) {
    Option flag = flag_for(row, blank, "Problem");
    if (const auto siblings = fields_for(operation, row.shorthand); !siblings.empty()) {
      if (siblings[0] == &row) {
        flags.push_back(flag);
        flags.back().name = flag_name(row.shorthand);
        flags.back().help =
            shorthand_help(siblings) + (row.spelled_out ? " alike" : values_help(row, blank));
      }
      if (!row.spelled_out) flag.help = row.help;
    }
    flags.push_back(std::move(flag));
  }
  return flags;
}

std::vector<Option> hidden_problem_flags() {
  std::vector<Option> flags;
  for (const OperationModel& operation : operation_models()) {
    for (Option& flag : problem_flags(operation)) {
      flag.group.clear();
      if (std::ranges::count(flags, flag.name, &Option::name) == 0) flags.push_back(flag);
    }
  }
  return flags;
}

std::vector<Option> case_option_flags() {
  std::vector<Option> flags;
  for (const Field& row : case_options()) {
    if (is_flag(row)) flags.push_back(flag_for(row, {}, "Each case"));
  }
  return flags;
}

std::vector<Option> file_flags() {
  const auto suites = builtin_suite_names();
  const auto formats = format_names();
  return {{.name = "FILE",
           .help = "A suite, a model, a problem list or log, an earlier report, the name of a "
                   "built-in suite, or - for standard input",
           .repeatable = true,
           .required = true,
           .choices = {suites.begin(), suites.end()}},
          {.name = "--from",
           .value = "KIND",
           .help = fmt::format("The file's format, if it cannot be detected: {}",
                               fmt::join(formats, ", ")),
           .choices = {formats.begin(), formats.end()}},
          {.name = "--tokens",
           .value = "N",
           .help = "For a GGUF model: the new tokens in one step, or m (default 1,512)",
           .repeatable = true},
          {.name = "--context",
           .value = "N",
           .help = "For a GGUF model: the tokens already in the KV cache (default 0)",
           .repeatable = true},
          {.name = "--dim",
           .value = "NAME=N",
           .help = "For an ONNX model: a symbolic size; repeatable",
           .repeatable = true}};
}

Option select_flag() {
  return {.name = "--select",
          .value = "GLOB",
          .help = "Keep the cases whose whole id or name matches, or tag:GLOB; repeatable",
          .repeatable = true};
}

std::vector<Option> joined(std::initializer_list<std::vector<Option>> lists) {
  std::vector<Option> all;
  for (const auto& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

Settings settings_from(const Arguments& arguments) {
  Settings settings;
  for (const std::string_view key : keys_of_all_operations()) {
    if (!arguments.has(flag_name(key))) continue;
    Setting& setting = settings.emplace_back(Setting{std::string(key)});
    for (const std::string& text : arguments.values(flag_name(key))) {
      add_list(setting, *fields_for(key)[0], text);
    }
  }
  return settings;
}

Workload workload_from_flags(const Settings& settings) {
  Loader loader;
  loader.add(settings, {});
  return finished(loader.take(), settings);
}

LoadedFiles load_files(const Arguments& arguments) {
  const Settings flags = settings_from(arguments);
  Importer importer(flags, ModelSizes(arguments.values("--tokens"), arguments.values("--context"),
                                      arguments.values("--dim")));
  for (const std::string& path : arguments.values("FILE")) {
    InputFile file(path);
    importer.load(file, arguments.value("--from"));
  }
  for (const std::string& warning : importer.loader().warnings()) log_warning(warning);
  return {finished(importer.take(), flags), importer.loader().paths()};
}

Workload workload_from_files(const Arguments& arguments) { return load_files(arguments).workload; }

}  // namespace onegpu::app
