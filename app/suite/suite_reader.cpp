#include "suite/suite_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "model/text.hpp"
#include "suite/earlier_report.hpp"
#include "suite/limits.hpp"

namespace onegpu::app {
namespace {

constexpr std::array<std::string_view, 8> suite_keys{
    "name", "description", "version", "tags", "include", "defaults", "cases", "$schema"};

Setting to_setting(const Member& member) {
  Setting setting{member.key.text, member.key.place, {}};
  const Node& value = member.value;
  if (value.is(NodeKind::null)) {
    setting.values.push_back({"", member.key.place});
  } else if (value.is(NodeKind::list)) {
    for (const Node& item : value.items()) setting.values.push_back(item.word());
    if (const auto rows = fields_for(setting.key); !rows.empty()) {
      refuse_split_numbers(setting, *rows[0]);
    }
  } else if (value.is(NodeKind::map) && setting.key == "input") {
    for (const Member& tensor : value.members()) {
      setting.values.push_back(
          {tensor.key.text + "=" + tensor.value.word().text, tensor.key.place});
    }
  } else {
    setting.values.push_back(value.word());
  }
  return setting;
}

Settings to_settings(std::span<const Member> members) {
  Settings settings;
  settings.reserve(members.size());
  for (const Member& member : members) settings.push_back(to_setting(member));
  return settings;
}

/// A row that `convert` could not turn into a case.
void read_refusal(const Settings& settings, const Place& place, Loader& loader) {
  const auto text_of = [&](std::string_view key) {
    const Setting* setting = find_setting(settings, key);
    if (setting == nullptr) fail(place, fmt::format("an unsupported row needs '{}'", key));
    return only_value(*setting).text;
  };
  loader.refuse({text_of("op"), text_of("unsupported"), text_of("reason")}, settings, place);
}

void read_case(const Node& node, Loader& loader, const ForeignEntryReader& read_foreign) {
  const std::vector<Member> members = node.members();
  if (read_foreign && read_foreign(members, node.place(), loader)) return;
  Settings settings = to_settings(members);
  const auto include = std::ranges::find(settings, "include", &Setting::key);
  if (include != settings.end()) {
    const std::vector<Word> files = std::move(include->values);
    settings.erase(include);
    for (const Word& file : files) loader.include(file, settings);
  } else if (find_setting(settings, "unsupported") != nullptr) {
    read_refusal(settings, node.place(), loader);
  } else {
    loader.add(settings, node.place());
  }
}

void check_version(std::span<const Member> members) {
  const Member* version = find_member(members, "version");
  if (version == nullptr) return;
  const std::uint64_t number = parse_at(version->value.word(), "version", parse_integer);
  if (number != suite_version) {
    fail(version->value.place(), fmt::format("this is a suite of version {}; this program reads {}",
                                             number, suite_version));
  }
}

void check_keys(std::span<const Member> members) {
  for (const Member& member : members) {
    const std::string& key = member.key.text;
    // Keys that start with x- or a dot are the user's own, and hold anchors.
    if (key.starts_with("x_") || key.starts_with('.') || key == "anchors") continue;
    if (std::ranges::find(suite_keys, key) != suite_keys.end()) continue;
    if (key == "op" || !fields_for(key).empty()) {
      fail(member.key.place, fmt::format("'{}' belongs under 'defaults', or in 'cases'", key));
    }
    fail(member.key.place, unknown_word("key", key, suite_keys));
  }
}

void read_suite(std::span<const Member> members, Loader& loader,
                const ForeignEntryReader& read_foreign) {
  check_version(members);
  check_keys(members);
  const auto given = [&](std::string_view key) {
    const Member* member = find_member(members, key);
    return member != nullptr && !member->value.is(NodeKind::null) ? member : nullptr;
  };
  Settings defaults =
      given("defaults") ? to_settings(given("defaults")->value.members()) : Settings{};
  if (const Member* tags = given("tags")) defaults.push_back(to_setting(*tags));
  if (const Member* name = given("name")) put(defaults, "suite", name->value.word());
  loader.with_defaults(defaults, [&] {
    if (const Member* include = given("include")) {
      for (const Word& file : to_setting(*include).values) loader.include(file, Settings{});
    }
    if (const Member* cases = given("cases")) {
      for (const Node& node : cases->value.items()) read_case(node, loader, read_foreign);
    }
  });
}

void read_documents(const Tree& tree, Loader& loader, const ForeignEntryReader& read_foreign) {
  for (const Node& document : tree.documents()) {
    if (document.is(NodeKind::null)) continue;
    if (document.is(NodeKind::list)) {
      for (const Node& node : document.items()) read_case(node, loader, read_foreign);
      continue;
    }
    const std::vector<Member> members = document.members();
    if (find_member(members, "schema_version") && find_member(members, "results")) {
      read_json_report(members, loader);
    } else {
      read_suite(members, loader, read_foreign);
    }
  }
}

/// Refuses too many cases of the usual forms at once, which takes the parser seconds to find out.
void count_case_lines(const Source& source, const Loader& loader) {
  std::size_t cases = 0;
  for_each_line(source, [&](std::string_view line, const Place& place) {
    if (line.starts_with("- {") || line.starts_with("- op:")) loader.check_room(++cases, place);
    return true;
  });
}

}  // namespace

void read_yaml(InputFile& file, Loader& loader, const ForeignEntryReader& read_foreign) {
  const Source& source = loader.whole_text(file);
  count_case_lines(source, loader);
  read_documents(parse_yaml(source.text, {&source}), loader, read_foreign);
}

void read_json(InputFile& file, Loader& loader, const ForeignEntryReader& read_foreign) {
  if (file.peek(limits::mebibyte).find("\"results\"") == std::string_view::npos) {
    return read_documents(parse_json(loader.whole_text(file)), loader, read_foreign);
  }
  // A mistake in a result waits: the rest may show that this is no report, or too new a one.
  std::optional<std::string> mistake;
  const auto take = [&](const Node& result) {
    try {
      if (!mistake) read_json_result(result, loader);
    } catch (const LimitError&) {
      throw;
    } catch (const InputError& error) {
      mistake = error.what();
    }
  };
  read_documents(parse_json(file, {"results", take}), loader, read_foreign);
  if (mistake) throw InputError(*mistake);
}

}  // namespace onegpu::app
