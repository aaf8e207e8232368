#include "suite/loader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/layers.hpp"
#include "model/text.hpp"
#include "suite/builtin.hpp"
#include "suite/limits.hpp"
#include "suite/suite_reader.hpp"
#include "suite/sweep.hpp"
#include "suite/tree.hpp"

namespace onegpu::app {
namespace {

namespace fs = std::filesystem;

/// A file beside the one that names it, or else a built-in suite.
InputFile open_included(const Word& path) {
  const auto& folder = path.place.source->folder;
  std::error_code ignored;
  const fs::path file = (folder.value_or("") / path.text).lexically_normal();
  if (!folder || !fs::exists(file, ignored)) {
    if (auto builtin = open_builtin_suite(path.text)) return InputFile(std::move(*builtin));
  }
  return parse_at(path, "include", [&](std::string_view) {
    if (!folder) throw InputError(unknown_word("built-in suite", path.text, builtin_suite_names()));
    // A pipe or a device could keep the reader waiting for ever.
    if (file == "-" || fs::is_other(file, ignored)) throw InputError("only a file can be included");
    return InputFile(file.string());
  });
}

bool same_file(const Source& a, const Source& b) {
  std::error_code ignored;
  if (a.folder && b.folder) return fs::equivalent(a.name, b.name, ignored);
  return !a.folder && !b.folder && a.name == b.name;
}

}  // namespace

Loader::Loader(Settings overrides, FileReader read_included)
    : command_line_(std::move(overrides)),
      read_included_(std::move(read_included)),
      overrides_{&command_line_} {
  check_settings(command_line_);
  if (!read_included_)
    read_included_ = [](InputFile& file, Loader& self) { read_yaml(file, self); };
}

void Loader::load(InputFile& file, const FileReader& read) {
  const std::size_t before = workload_.size();
  unreadable_rows_ = 0;
  read_once(file, read);
  const std::size_t rows = workload_.size() - before;
  if (rows == 0) throw InputError(fmt::format("{}: holds no case", file.source().name));
  const std::optional<Refusal>& first = workload_[before].refusal;
  if (first && rows == unreadable_rows_) throw InputError(first->reason);
}

const Source& Loader::whole_text(InputFile& file) {
  const Source& source = file.whole_text();
  file_bytes_ += source.text.size();
  check_file_limits(source);
  return source;
}

void Loader::check_file_limits(const Source& source) const {
  if (files_ > limits::files || file_bytes_ > limits::total_file_bytes) {
    throw LimitError(fmt::format("{}: a run reads at most {} files and {} MiB, includes counted",
                                 source.name, limits::files,
                                 limits::total_file_bytes / limits::mebibyte));
  }
}

void Loader::read_once(InputFile& file, const FileReader& read) {
  ++files_;
  check_file_limits(file.source());
  if (file.size()) paths_.push_back(file.source().name);
  open_.push_back(&file.source());
  try {
    read(file, *this);
  } catch (const InputError&) {
    open_.pop_back();  // A batch file goes on after one that it names has failed.
    throw;
  }
  open_.pop_back();
}

void Loader::include(const Word& path, const FileReader& read) {
  InputFile file = open_included(path);
  const Source& source = file.source();
  if (std::ranges::any_of(open_, [&](const Source* open) { return same_file(*open, source); })) {
    std::string chain;
    for (const Source* open : open_) chain += open->name + " -> ";
    fail_at_limit(path.place, fmt::format("include cycle: {}{}", chain, source.name));
  }
  if (open_.size() > limits::include_depth) {
    fail_at_limit(path.place,
                  fmt::format("includes nest deeper than the limit of {}", limits::include_depth));
  }
  read_once(file, read);
  file_bytes_ += file.bytes_taken();  // Else a suite could have one log read without end.
}

void Loader::include(const Word& path, const Settings& overrides) {
  check_settings(overrides);
  const std::size_t before = workload_.size();
  overrides_.insert(overrides_.begin(), &overrides);
  include(path, read_included_);
  overrides_.erase(overrides_.begin());
  if (workload_.size() == before) fail(path.place, "the included file holds no case");
}

void Loader::with_defaults(const Settings& defaults, const std::function<void()>& read) {
  check_settings(defaults);
  defaults_.push_back(&defaults);
  read();
  defaults_.pop_back();
}

void Loader::warn(const Place& place, std::string_view message) {
  warnings_.push_back(fmt::format("{}: {}", place.text(), message));
}

void Loader::check_room(std::size_t cases, const Place& place) const {
  if (workload_.size() + cases > limits::cases) {
    fail_at_limit(place,
                  fmt::format("this makes more than the limit of {} cases a run", limits::cases));
  }
}

void Loader::charge(std::size_t cases, std::size_t text_bytes_each, const Place& place) {
  check_room(cases, place);
  text_bytes_ += cases * text_bytes_each;
  if (text_bytes_ > limits::case_text_bytes) {
    fail_at_limit(place, fmt::format("the cases' names, tags and paths exceed the limit of {} MiB",
                                     limits::case_text_bytes / limits::mebibyte));
  }
}

/// Layers with one suite add up to one total, and many models' files are called model.onnx.
void Loader::keep_models_apart(Case& the_case, const Place& place) {
  const auto names_suite = [](const Settings* settings) {
    return std::ranges::count(*settings, "suite", &Setting::key) != 0;
  };
  if (place.source == nullptr || std::ranges::any_of(overrides_, names_suite)) return;
  const std::string& file = place.source->name;
  const auto qualify = [&](auto& layer) {
    if (is_tagged_model(layer) &&
        files_of_models_.try_emplace(layer.suite, file).first->second != file) {
      layer.suite = fmt::format("{} ({})", layer.suite, file);
    }
  };
  qualify(the_case);
  std::ranges::for_each(the_case.uses, qualify);
}

void Loader::add(const Settings& settings, const Place& place) {
  const Sweep sweep({defaults_, &settings, overrides_}, place);
  const std::string origin = place.text();
  charge(sweep.size(), sweep.text_bytes() + origin.size(), place);
  sweep.for_each([&](const Case& the_case) {
    workload_.push_back({the_case, {}, origin});
    keep_models_apart(workload_.back().the_case, place);
  });
}

void Loader::refuse(Refusal refusal, const Settings& labels, const Place& place) {
  if (!is_utf8(refusal.op) || !is_utf8(refusal.text)) {
    fail(place, "the row is not UTF-8; save the file as UTF-8");
  }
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
  keep_models_apart(entry.the_case, place);
  workload_.push_back(std::move(entry));
}

void Loader::refuse_unreadable(Refusal refusal, const Settings& labels, const Place& place) {
  refuse(std::move(refusal), labels, place);
  ++unreadable_rows_;
}

}  // namespace onegpu::app
