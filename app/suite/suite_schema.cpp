// The JSON Schema of suites, made from the field tables. It describes the usual spellings; the
// reader takes more.
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "model/operation.hpp"
#include "suite/suite_writer.hpp"

namespace onegpu::app {
namespace {

using Schema = nlohmann::ordered_json;

Schema of_type(std::string_view type) { return {{"type", type}}; }
Schema text_like(std::string_view pattern) { return {{"type", "string"}, {"pattern", pattern}}; }
Schema either(const Schema& a, const Schema& b) { return {{"anyOf", Schema::array({a, b})}}; }
Schema one_or_many(const Schema& one) { return either(one, {{"type", "array"}, {"items", one}}); }
Schema reference(std::string_view name) {
  return {{"$ref", fmt::format("#/definitions/{}", name)}};
}

/// In any operation that has a field of this name.
std::vector<std::string_view> all_choices(const Field& row) {
  std::vector<std::string_view> choices(row.choices.begin(), row.choices.end());
  for (const OperationModel& model : operation_models()) {
    for (const Field* namesake : fields_for(model, row.name)) {
      for (const std::string_view choice : namesake->choices) {
        if (std::ranges::count(choices, choice) == 0) choices.push_back(choice);
      }
    }
  }
  return choices;
}

Schema value_schema(const Field& row) {
  if (row.name == "threshold") return either(of_type("number"), text_like("%$"));
  Schema choices{{"enum", all_choices(row)}};
  switch (row.kind) {
    case FieldKind::integer: {
      const Schema number{{"type", "integer"}, {"minimum", row.minimum}};
      return row.many == Many::sweep ? either(number, reference("range")) : number;
    }
    case FieldKind::real:
      return of_type("number");
    case FieldKind::toggle:
      return of_type("boolean");
    case FieldKind::choice:
      return choices;
    case FieldKind::activation:
      return either(choices, text_like("^(leaky-relu|clip|hard-sigmoid):"));
    case FieldKind::named_path:
      return either(text_like("="),
                    {{"type", "object"}, {"additionalProperties", of_type("string")}});
    default:
      return of_type("string");
  }
}

Schema field_schemas() {
  Schema schemas{{"op", {{"enum", Schema::array()}}}};
  for (const OperationModel& model : operation_models())
    schemas["op"]["enum"].push_back(model.name);
  for (const std::string_view key : keys_of_all_operations()) {
    const auto rows = fields_for(key);
    const Schema one = value_schema(*rows[0]);
    Schema& schema = schemas[std::string(key)] =
        rows[0]->many == Many::refused ? one : one_or_many(one);
    schema["description"] = rows.size() > 1 ? shorthand_help(rows) : std::string(rows[0]->help);
  }
  return schemas;
}

Schema only_keys(const std::vector<std::string_view>& keys) {
  Schema names = keys;
  for (const char* key : {"op", "<<"}) names.push_back(key);
  return {{"propertyNames", {{"enum", names}}}};
}

Schema case_schema() {
  auto keys = keys_of_all_operations();
  keys.insert(keys.end(), {"include", "unsupported", "reason"});
  Schema rules = Schema::array({reference("settings"), only_keys(keys)});
  for (const OperationModel& model : operation_models()) {
    keys = keys_of(model);
    keys.insert(keys.end(), {"unsupported", "reason"});
    const Schema named{{"required", {"op"}}, {"properties", {{"op", {{"const", model.name}}}}}};
    rules.push_back({{"if", named}, {"then", only_keys(keys)}});
  }
  return {{"allOf", rules}, {"properties", {{"include", reference("texts")}}}};
}

}  // namespace

std::string suite_schema() {
  const Schema schema{
      {"$schema", "http://json-schema.org/draft-07/schema#"},
      {"title", "A suite of onegpu-bench"},
      {"type", "object"},
      {"properties",
       {{"$schema", of_type("string")},
        {"version", {{"const", suite_version}}},
        {"name", of_type("string")},
        {"description", of_type("string")},
        {"tags", reference("texts")},
        {"include", reference("texts")},
        {"defaults", {{"allOf", {reference("settings"), only_keys(keys_of_all_operations())}}}},
        {"cases", {{"type", "array"}, {"items", case_schema()}}}}},
      {"patternProperties", {{"^(x-|\\.|anchors$)", true}}},
      {"additionalProperties", false},
      {"definitions",
       {{"range", text_like("^[0-9]+:[0-9]+(:[+*]?[0-9]+)?$")},
        {"texts", one_or_many(of_type("string"))},
        {"settings", {{"type", "object"}, {"properties", field_schemas()}}}}}};
  return schema.dump(1) + '\n';
}

}  // namespace onegpu::app
