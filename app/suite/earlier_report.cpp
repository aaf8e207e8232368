#include "suite/earlier_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "model/text.hpp"
#include "report/json.hpp"

namespace onegpu::app {
namespace {

constexpr auto recorded_options = std::to_array<std::string_view>(
    {"op", "mode", "seed", "fill", "cache", "portable", "prepared", "name", "suite", "tags",
     "count", "threshold", "role", "recorded_us", "recorded_share", "stored_share"});
constexpr auto keys_of_a_use = std::to_array<std::string_view>(
    {"name", "suite", "tags", "role", "count", "recorded_share", "stored_share"});

std::string_view text_of(const Settings& result, std::string_view key) {
  const Setting* setting = find_setting(result, key);
  return setting == nullptr ? std::string_view() : only_value(*setting).text;
}

/// The id names every field that is not at its default, so also one that only a later release has.
std::string_view unknown_field_in(std::string_view id, const Settings& result) {
  for (const std::string_view part : split(id, '/')) {
    const std::string_view key = part.substr(0, part.find('='));
    if (find_setting(result, key) != nullptr && fields_for(key).empty()) return key;
  }
  return {};
}

void note_files(const Settings& result, const Place& place, Settings& settings) {
  for (const std::string_view flag : {" --input ", " --candidate "}) {
    if (text_of(result, "command").find(flag) == std::string_view::npos) continue;
    put(settings, "note", {"run without the files that the report's command names", place});
    return;
  }
}

void flatten(const Member& member, Settings& result) {
  const Node& value = member.value;
  if (value.is(NodeKind::scalar)) {
    if (Word word = value.word(); !word.text.empty()) put(result, member.key.text, std::move(word));
  } else if (value.is(NodeKind::list) && member.key.text == "tags") {
    result.push_back({"tags", member.key.place, {}});
    for (const Node& tag : value.items()) result.back().values.push_back(tag.word());
  } else if (value.is(NodeKind::map) &&
             (member.key.text == "problem" || member.key.text == "timing")) {
    for (const Member& inner : value.members()) flatten(inner, result);
  }
}

void read_one_use(const Settings& result, const Place& place, Loader& loader) {
  const std::string_view id = text_of(result, "id");
  const std::string op(text_of(result, "op"));
  if (const std::string prefix = op + "/unsupported/"; id.starts_with(prefix)) {
    const Refusal refusal{op, std::string(id.substr(prefix.size())),
                          std::string(text_of(result, "message"))};
    if (!is_utf8(refusal.reason)) fail(place, "the message is not UTF-8; save the file as UTF-8");
    return loader.refuse(refusal, result, place);
  }
  if (const std::string_view key = unknown_field_in(id, result); !key.empty()) {
    return loader.refuse(
        refusal_at(place, op, id, fmt::format("this release has no field {}", in_quotes(key))),
        result, place);
  }
  if (id.find("/shader=") != std::string_view::npos) {
    return loader.refuse(refusal_at(place, op, id, "it ran a shader from a file: use its command"),
                         result, place);
  }
  if (id.find("/backend=") != std::string_view::npos) {
    return loader.refuse(refusal_at(place, op, id, "it ran another program: use its command"),
                         result, place);
  }
  const OperationModel& model =
      *parse_at({op, place}, "op", [](std::string_view name) { return &model_named(name); });
  const bool forced = id.find("/variant=") != std::string_view::npos;
  Settings settings;
  for (const Setting& setting : result) {
    if (setting.key == "matrix_units") {
      const bool on = parse_at(only_value(setting), setting.key, parse_switch);
      put(settings, "no_matrix_units", {on ? "false" : "true", setting.place});
    } else if (std::ranges::count(recorded_options, setting.key) > 0 ||
               std::ranges::count(model.fields, setting.key, &Field::name) > 0 ||
               (setting.key == "variant" && forced)) {
      settings.push_back(setting);
    }
  }
  note_files(result, place, settings);
  loader.add(settings, place);
}

/// The cases merge again, as they did for the report.
void read_each_use(Settings result, const Node& uses, const Place& place, Loader& loader) {
  for (const Node& use : uses.items()) {
    std::erase_if(result, [](const Setting& setting) {
      return std::ranges::count(keys_of_a_use, setting.key) > 0;
    });
    for (const Member& member : use.members()) flatten(member, result);
    read_one_use(result, place, loader);
  }
}

}  // namespace

void read_reported_case(const Settings& result, const Place& place, Loader& loader) {
  const Source uses{place.source->name, std::string(text_of(result, "uses"))};
  if (uses.text.empty()) return read_one_use(result, place, loader);
  read_each_use(result, parse_json(uses).documents().at(0), place, loader);
}

void read_json_result(const Node& node, Loader& loader) {
  const std::vector<Member> members = node.members();
  Settings result;
  for (const Member& member : members) flatten(member, result);
  const Member* uses = find_member(members, "uses");
  if (uses == nullptr) return read_one_use(result, node.place(), loader);
  read_each_use(std::move(result), uses->value, node.place(), loader);
}

void read_json_report(std::span<const Member> report, Loader& loader) {
  const Word version = find_member(report, "schema_version")->value.word();
  if (parse_at(version, "schema_version", parse_integer) > report_schema_version) {
    fail(version.place,
         fmt::format("this report has schema_version {}; this program reads up to {}", version.text,
                     report_schema_version));
  }
  for (const Node& node : find_member(report, "results")->value.items()) {
    read_json_result(node, loader);
  }
}

}  // namespace onegpu::app
