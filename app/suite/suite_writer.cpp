#include "suite/suite_writer.hpp"

#include <yaml-cpp/emitter.h>
#include <yaml-cpp/emittermanip.h>

#include <algorithm>

#include "model/describe.hpp"
#include "model/operation.hpp"

namespace onegpu::app {
namespace {

/// In quotes, a name such as "no" or "1e3" is text to every reader of YAML.
void emit_text(YAML::Emitter& out, const std::string& text) {
  // yaml-cpp writes these bare, and readers refuse the first and take the others for line ends.
  for (const char* unsafe : {"\x7F", "\xE2\x80\xA8", "\xE2\x80\xA9"}) {
    if (text.find(unsafe) != std::string::npos) out << YAML::EscapeNonAscii;
  }
  out << YAML::DoubleQuoted << text;
}

/// Without quotes if it is a number or one of our own words.
void emit_word(YAML::Emitter& out, const std::string& word) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyz0123456789_-+.%";
  if (word.find_first_not_of(plain) != std::string::npos) return emit_text(out, word);
  out << word;
}

void emit_value(YAML::Emitter& out, const Field& option, const FieldValue& value) {
  (option.kind == FieldKind::text ? emit_text : emit_word)(out, to_text(value));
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
    emit_word(out, entry.refusal->op);
    emit_text(out << "unsupported", entry.refusal->text);
    emit_text(out << "reason", entry.refusal->reason);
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
  if (one_suite && !suite.empty()) emit_text(out << "name", suite);
  out << "cases" << YAML::BeginSeq;
  for (const Entry& entry : workload) emit_entry(out, entry, !one_suite);
  out << YAML::EndSeq << YAML::EndMap;
  return std::string(out.c_str(), out.size()) + '\n';
}

}  // namespace onegpu::app
