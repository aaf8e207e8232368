#include "suite/suite_writer.hpp"

#include <yaml-cpp/emitter.h>
#include <yaml-cpp/emittermanip.h>

#include <algorithm>

#include "model/describe.hpp"
#include "model/operation.hpp"

namespace onegpu::app {
namespace {

void emit_value(YAML::Emitter& out, const Field& option, const FieldValue& value) {
  // In quotes, a name such as "no" or "1e3" is text to every reader of YAML.
  if (option.kind == FieldKind::text) out << YAML::DoubleQuoted;
  out << to_text(value);
}

void emit_options(YAML::Emitter& out, const Case& the_case, bool with_suite) {
  for (const auto& [option, values] : changed_options(the_case)) {
    if (option->name == "suite" && !with_suite) continue;
    out << std::string(option->name);
    if (option->many == Many::collect) out << YAML::BeginSeq;
    for (const FieldValue& value : values) emit_value(out, *option, value);
    if (option->many == Many::collect) out << YAML::EndSeq;
  }
}

void emit_entry(YAML::Emitter& out, const Entry& entry, bool with_suite) {
  out << YAML::Flow << YAML::BeginMap << "op";
  if (entry.refusal) {
    out << entry.refusal->op << "unsupported" << YAML::DoubleQuoted << entry.refusal->text;
    out << "reason" << YAML::DoubleQuoted << entry.refusal->reason;
  } else {
    out << std::string(operation_name(entry.the_case.problem));
    for (const auto& [key, value] : changed_fields(entry.the_case.problem))
      out << key << to_text(value);
  }
  emit_options(out, entry.the_case, with_suite);
  out << YAML::EndMap;
}

}  // namespace

std::string to_yaml(const Workload& workload) {
  const std::string suite = workload.empty() ? "" : workload.front().the_case.suite;
  const bool one_suite =
      std::ranges::all_of(workload, [&](const Entry& e) { return e.the_case.suite == suite; });
  YAML::Emitter out;
  out << YAML::BeginMap << "version" << suite_version;
  if (one_suite && !suite.empty()) out << "name" << YAML::DoubleQuoted << suite;
  out << "cases" << YAML::BeginSeq;
  for (const Entry& entry : workload) emit_entry(out, entry, !one_suite);
  out << YAML::EndSeq << YAML::EndMap;
  return std::string(out.c_str(), out.size()) + '\n';
}

}  // namespace onegpu::app
