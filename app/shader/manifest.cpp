#include "shader/manifest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <limits>
#include <regex>
#include <utility>

#include "model/text.hpp"
#include "shader/expression.hpp"
#include "shader/placeholders.hpp"
#include "suite/tree.hpp"

namespace onegpu::app {
namespace {

namespace fs = std::filesystem;

/// Each is compiled for every case, before any runs.
constexpr std::size_t most_passes = 256;

/// Joins the pieces that a comma inside brackets has parted, as YAML does with [min(m, 8)].
std::vector<Word> rejoined(const std::vector<Word>& pieces) {
  std::vector<Word> items;
  for (const Word& piece : pieces) {
    const bool is_open = !items.empty() && std::ranges::count(items.back().text, '(') >
                                               std::ranges::count(items.back().text, ')');
    if (is_open) {
      items.back().text += ", " + piece.text;
    } else {
      items.push_back(piece);
    }
  }
  return items;
}

/// One value stands for a list of one.
std::vector<Word> words_of(const Node& node) {
  if (!node.is(NodeKind::list)) return {node.word()};
  std::vector<Word> pieces;
  for (const Node& item : node.items()) pieces.push_back(item.word());
  return rejoined(pieces);
}

std::vector<Member> members_among(const Node& node, const std::vector<std::string_view>& keys) {
  std::vector<Member> members = node.members();
  for (const Member& member : members) {
    if (std::ranges::count(keys, member.key.text) > 0) continue;
    fail(member.key.place, unknown_word("key", member.key.text, keys));
  }
  return members;
}

Word name_of(const Member& member) { return {member.spelling, member.key.place}; }

std::uint32_t small_number(const Word& word, std::string_view what) {
  return parse_at(word, what,
                  [](std::string_view text) { return detail::parse<std::uint32_t>(text, 0, {}); });
}

/// "2" is binding 2 of set 0, and "1.2" that of set 1.
Slot slot_of(const Word& key) {
  const std::size_t dot = key.text.find('.');
  if (dot == std::string::npos) return {0, small_number(key, "binding")};
  return {small_number({key.text.substr(0, dot), key.place}, "set"),
          small_number({key.text.substr(dot + 1), key.place}, "binding")};
}

Api api_of_source(const std::string& path) {
  const std::string extension = lower_case(fs::path(path).extension().string());
  if (extension == ".cu" || extension == ".cuh") return Api::cuda;
  return extension == ".cl" ? Api::opencl : Api::vulkan;
}

std::vector<std::string_view> keys_of_a_pass(Api api) {
  std::vector<std::string_view> keys{"source", "entry", "defines", "groups", "clear"};
  if (api == Api::vulkan) {
    keys.insert(keys.end(), {"buffers", "push", "spec", "subgroup_size"});
  } else {
    keys.insert(keys.end(), {"arguments", "threads", "options"});
  }
  if (api == Api::cuda) keys.insert(keys.end(), {"shared_bytes", "template", "variables"});
  return keys;
}

class Reader {
 public:
  explicit Reader(Manifest& manifest) : manifest_(manifest) {}

  void read(const Node& root) {
    const auto members =
        members_among(root, {"parameters", "defines", "requires", "include", "scratch", "passes"});
    for (const Member& member : members) {
      const std::string& key = member.key.text;
      if (key == "parameters") manifest_.parameters = parameters(member.value);
      if (key == "defines") shared_defines_ = defines(member.value);
      if (key == "requires") manifest_.requirements = expressions(member.value);
      if (key == "include") read_includes(member.value);
      if (key == "scratch") read_scratch(member.value);
    }
    const Member* passes = find_member(members, "passes");
    if (passes == nullptr || passes->value.items().empty()) {
      fail(root.place(), "a manifest needs 'passes', a list in which each names its 'source'");
    }
    if (passes->value.items().size() > most_passes) {
      fail(passes->key.place, fmt::format("a manifest has a limit of {} passes", most_passes));
    }
    for (const Node& node : passes->value.items()) manifest_.passes.push_back(pass(node));
  }

 private:
  Word expression(Word word) {
    check_syntax(word);
    manifest_.expressions.push_back(word);
    return word;
  }

  std::vector<Word> expressions(const Node& node) {
    std::vector<Word> words = words_of(node);
    for (const Word& word : words) expression(word);
    return words;
  }

  [[nodiscard]] Word existing_path(const Word& word) const {
    const fs::path path = manifest_.file->folder.value_or("") / with_environment(word);
    // Which file a name with a placeholder means is known only for a problem.
    const fs::path known = has_placeholder(path.filename().string()) ? path.parent_path() : path;
    if (std::error_code unknown; !known.empty() && !fs::exists(known, unknown)) {
      fail(word.place, fmt::format("there is no {}", shell_word(known.string())));
    }
    return {path.string(), word.place};
  }

  static std::vector<Parameter> parameters(const Node& node) {
    std::vector<Parameter> all;
    for (const Member& member : node.members()) {
      const bool has_value = !member.value.is(NodeKind::null);
      all.push_back({name_of(member), has_value ? words_of(member.value)
                                                : std::vector{Word{"1", member.key.place}}});
      check_parameter_name(all.back().name);
      if (all.back().values.empty()) fail(member.key.place, member.spelling + " has no values");
    }
    return all;
  }

  static std::vector<Parameter> defines(const Node& node) {
    std::vector<Parameter> all = parameters(node);
    for (const auto& [name, values] : all) {
      if (values.size() > 1)
        fail(name.place, "a define has one value; a list goes in 'parameters'");
    }
    return all;
  }

  void read_includes(const Node& node) {
    for (const Word& folder : words_of(node)) {
      manifest_.include_folders.push_back(existing_path(folder).text);
    }
  }

  void read_scratch(const Node& node) {
    for (const Member& member : node.members()) {
      manifest_.scratch.emplace_back(name_of(member), expression(member.value.word()));
    }
  }

  std::vector<Argument> arguments(const Node& node) {
    std::vector<Argument> all;
    for (const Word& word : words_of(node)) {
      all.push_back(argument_from(word));
      expression(all.back().value);
    }
    return all;
  }

  std::vector<KernelArgument> kernel_arguments(const Node& node) {
    std::vector<KernelArgument> all;
    std::vector<Word> pieces;
    const auto add_pieces = [&] {
      for (Word& word : rejoined(std::exchange(pieces, {})))
        all.push_back({expression(std::move(word))});
    };
    for (const Node& item : node.items()) {
      if (item.is(NodeKind::list)) {
        add_pieces();
        all.push_back({{"", item.place()}, arguments(item)});
      } else {
        pieces.push_back(item.is(NodeKind::null) ? Word{"0", item.place()} : item.word());
      }
    }
    add_pieces();
    return all;
  }

  ManifestBinding binding(const Node& node) {
    if (!node.is(NodeKind::map)) return {node.word()};
    const auto members = members_among(node, {"uniform"});
    if (members.empty()) fail(node.place(), "a uniform block is written as {uniform: [m, n, k]}");
    return {{"", node.place()}, arguments(members.front().value)};
  }

  std::map<Slot, ManifestBinding> bindings(const Node& node) {
    std::map<Slot, ManifestBinding> all;
    if (node.is(NodeKind::map)) {
      for (const Member& member : node.members()) all[slot_of(member.key)] = binding(member.value);
      return all;
    }
    std::uint32_t number = 0;
    for (const Node& item : node.items()) all[{0, number++}] = binding(item);
    return all;
  }

  ManifestPass pass(const Node& node) {
    ManifestPass pass{.source = source_of(node), .defines = shared_defines_};
    if (manifest_.api == Api::vulkan) pass.entry_point = "main";
    for (const Member& member : members_among(node, keys_of_a_pass(manifest_.api))) {
      const std::string& key = member.key.text;
      const Node& value = member.value;
      if (key == "entry") pass.entry_point = value.word().text;
      if (key == "defines") std::ranges::move(defines(value), std::back_inserter(pass.defines));
      if (key == "buffers") pass.bindings = bindings(value);
      if (key == "push") pass.push = arguments(value);
      if (key == "spec") pass.constants = constants(value);
      if (key == "groups") pass.groups = sizes(member);
      if (key == "subgroup_size") pass.subgroup_size = expression(value.word());
      if (key == "clear") pass.cleared = words_of(value);
      if (key == "arguments") pass.arguments = kernel_arguments(value);
      if (key == "threads") pass.threads = sizes(member);
      if (key == "shared_bytes") pass.shared_bytes = expression(value.word());
      if (key == "template") pass.template_arguments = words_of(value);
      if (key == "variables") pass.variables = variables(value);
      if (key == "options") pass.options = words_of(value);
    }
    return pass;
  }

  /// The first pass's source sets the manifest's API.
  Word source_of(const Node& pass) {
    const std::vector<Member> members = pass.members();
    const Member* member = find_member(members, "source");
    if (member == nullptr) fail(pass.place(), "a pass needs a 'source'");
    Word source = existing_path(member->value.word());
    const Api api = api_of_source(source.text);
    if (!manifest_.passes.empty() && api != manifest_.api) {
      fail(source.place,
           fmt::format("this pass is for {} and the first for {}, which share no buffers",
                       name(api), name(manifest_.api)));
    }
    manifest_.api = api;
    return source;
  }

  std::vector<std::pair<Word, Word>> variables(const Node& node) {
    std::vector<std::pair<Word, Word>> all;
    for (const Member& member : node.members()) {
      all.emplace_back(name_of(member), expression(member.value.word()));
    }
    return all;
  }

  std::map<std::uint32_t, Word> constants(const Node& node) {
    std::map<std::uint32_t, Word> all;
    for (const Member& member : node.members()) {
      all[small_number(name_of(member), "constant_id")] = expression(member.value.word());
    }
    return all;
  }

  std::vector<Word> sizes(const Member& member) {
    std::vector<Word> counts = expressions(member.value);
    if (counts.empty() || counts.size() > 3) {
      fail(member.value.place(),
           fmt::format("'{}' has one to three counts, along x, y and z", member.key.text));
    }
    return counts;
  }

  Manifest& manifest_;
  std::vector<Parameter> shared_defines_;
};

}  // namespace

Manifest manifest_of(const std::string& path) {
  const std::string extension = lower_case(fs::path(path).extension().string());
  if (extension != ".yaml" && extension != ".yml") {
    return {.api = api_of_source(path), .passes = {{.source = {path}, .entry_point = "main"}}};
  }
  Manifest manifest{.file = std::make_shared<const Source>(open_source(path))};
  const Place start{manifest.file.get()};
  const Tree tree = parse_yaml(manifest.file->text, start);
  if (tree.documents().size() != 1) fail(start, "a manifest is one YAML document, with 'passes'");
  Reader(manifest).read(tree.documents().front());
  return manifest;
}

Api api_of(const Case& the_case) try {
  const auto* shader = the_case.by<GuestShader>();
  return shader == nullptr ? Api::vulkan : manifest_of(shader->path).api;
} catch (const InputError&) {
  return Api::vulkan;
}

Argument argument_from(const Word& word) {
  static const std::regex address(R"(address\s*\(\s*(\w+)\s*\)\s*(?:\+(.+))?)");
  std::smatch parts;
  if (!std::regex_match(word.text, parts, address)) return {word};
  return {{parts[2].matched ? parts.str(2) : "0", word.place}, Word{parts.str(1), word.place}};
}

void check_parameter_name(const Word& name) {
  const std::string text = with_placeholders(name.text, std::identity());
  if (names_in(text) != std::vector{text}) {
    fail(name.place, in_quotes(name.text) + " is not a name that a macro can have");
  }
}

std::vector<Word> split_list(const Word& list) {
  std::vector<Word> pieces;
  for (const std::string_view piece : split(list.text, ',')) {
    pieces.push_back({std::string(piece), list.place});
  }
  return rejoined(pieces);
}

}  // namespace onegpu::app
