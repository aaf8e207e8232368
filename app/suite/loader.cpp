#include "suite/loader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/text.hpp"
#include "suite/builtin.hpp"
#include "suite/limits.hpp"
#include "suite/sweep.hpp"
#include "suite/tree.hpp"

namespace onegpu::app {
namespace {

namespace fs = std::filesystem;

/// A file beside the one that names it, or else a built-in suite.
Source open_included(const Word& path) {
  const auto& folder = path.place.source->folder;
  std::error_code ignored;
  const fs::path file = (folder.value_or("") / path.text).lexically_normal();
  if (!folder || !fs::exists(file, ignored)) {
    if (auto builtin = open_builtin_suite(path.text)) return std::move(*builtin);
  }
  return parse_at(path, "include", [&](std::string_view) {
    if (!folder) throw InputError(unknown_word("built-in suite", path.text, builtin_suite_names()));
    // A pipe or a device could keep the reader waiting for ever.
    if (file == "-" || fs::is_other(file, ignored)) throw InputError("only a file can be included");
    return open_source(file.string());
  });
}

bool same_file(const Source& a, const Source& b) {
  std::error_code ignored;
  if (a.folder && b.folder) return fs::equivalent(a.name, b.name, ignored);
  return !a.folder && !b.folder && a.name == b.name;
}

}  // namespace

Loader::Loader(Settings overrides)
    : command_line_(std::move(overrides)), overrides_{&command_line_} {
  check_settings(command_line_);
}

void Loader::load(const std::string& path, const Format* format) {
  load(open_source(path), format);
}

void Loader::load(const Source& source, const Format* format) {
  const std::size_t before = workload_.size();
  read_once(source,
            [&] { (format != nullptr ? *format : detect_format(source)).read(source, *this); });
  if (workload_.size() == before) throw InputError(fmt::format("{}: holds no case", source.name));
}

void Loader::read_once(const Source& source, const std::function<void()>& read) {
  file_bytes_ += source.text.size();
  if (++files_ > limits::files || file_bytes_ > limits::total_file_bytes) {
    throw InputError(fmt::format("{}: a run reads at most {} files and {} MiB, includes counted",
                                 source.name, limits::files,
                                 limits::total_file_bytes / limits::mebibyte));
  }
  open_.push_back(&source);
  read();
  open_.pop_back();
}

void Loader::include(const Word& path, const std::function<void(const Source&)>& read) {
  const Source source = open_included(path);
  if (std::ranges::any_of(open_, [&](const Source* open) { return same_file(*open, source); })) {
    std::string chain;
    for (const Source* open : open_) chain += open->name + " -> ";
    fail(path.place, fmt::format("include cycle: {}{}", chain, source.name));
  }
  if (open_.size() > limits::include_depth) {
    fail(path.place,
         fmt::format("includes nest deeper than the limit of {}", limits::include_depth));
  }
  read_once(source, [&] { read(source); });
}

void Loader::include(const Word& path, const Settings& overrides) {
  check_settings(overrides);
  const std::size_t before = workload_.size();
  overrides_.insert(overrides_.begin(), &overrides);
  include(path, [&](const Source& source) { detect_format(source).read(source, *this); });
  overrides_.erase(overrides_.begin());
  if (workload_.size() == before) fail(path.place, "the included file holds no case");
}

void Loader::with_defaults(const Settings& defaults, const std::function<void()>& read) {
  check_settings(defaults);
  defaults_.push_back(&defaults);
  read();
  defaults_.pop_back();
}

void Loader::check_room(std::size_t cases, const Place& place) const {
  if (workload_.size() + cases > limits::cases) {
    fail(place, fmt::format("this makes more than the limit of {} cases a run", limits::cases));
  }
}

void Loader::charge(std::size_t cases, std::size_t text_bytes_each, const Place& place) {
  check_room(cases, place);
  text_bytes_ += cases * text_bytes_each;
  if (text_bytes_ > limits::case_text_bytes) {
    fail(place, fmt::format("the cases' names, tags and paths exceed the limit of {} MiB",
                            limits::case_text_bytes / limits::mebibyte));
  }
}

void Loader::add(const Settings& settings, const Place& place) {
  const Sweep sweep({defaults_, &settings, overrides_}, place);
  const std::string origin = place.text();
  charge(sweep.size(), sweep.text_bytes() + origin.size(), place);
  sweep.for_each([&](const Case& the_case) { workload_.push_back({the_case, {}, origin}); });
}

void Loader::refuse(Refusal refusal, const Settings& labels, const Place& place) {
  if (!is_utf8(refusal.text)) fail(place, "the row is not UTF-8; save the file as UTF-8");
  refusal.text = std::string(trim(refusal.text));
  refusal.reason = std::string(trim(refusal.reason));
  Entry entry{{}, std::move(refusal), place.text()};
  std::size_t text_bytes = entry.refusal->text.size() + entry.refusal->reason.size();
  for (const Setting& setting : labels) {
    const auto option = std::ranges::find(case_options(), setting.key, &Field::name);
    if (option == case_options().end() || !option->label) continue;
    for (const Word& value : setting.values) {
      apply(*option, setting, value, entry.the_case);
      text_bytes += sizeof(std::string) + value.text.size();
    }
  }
  charge(1, text_bytes, place);
  workload_.push_back(std::move(entry));
}

}  // namespace onegpu::app
