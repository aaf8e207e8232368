// Batch files: options stay in force until --reset, and their lists multiply.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>
#include <utility>

#include "model/text.hpp"
#include "suite/benchdnn.hpp"
#include "suite/limits.hpp"

namespace onegpu::app {
namespace benchdnn {

Word Options::get(std::string_view name, std::string_view otherwise) const {
  const auto found = values_.find(name);
  const bool given = found != values_.end() && !found->second.text.empty();
  return given ? found->second : Word{std::string(otherwise), {}};
}

std::string Options::text() const {
  std::string text;
  for (const auto& [name, value] : values_)
    text += fmt::format("{}={} ", flag_name(name), value.text);
  return text;
}

namespace {

constexpr auto drivers = std::to_array<std::string_view>(
    {"conv",       "matmul", "binary",  "bnorm",   "brgemm", "concat", "deconv",    "eltwise",
     "gnorm",      "ip",     "lnorm",   "lrn",     "pool",   "prelu",  "reduction", "reorder",
     "resampling", "rnn",    "shuffle", "softmax", "sum",    "zeropad"});

constexpr auto translated_options =
    std::to_array<std::string_view>({"dir", "dt", "cfg", "mb", "stag", "wtag", "dtag", "strides",
                                     "bia_dt", "bia_mask", "attr_post_ops", "match"});

/// They change the result in a way that we have no field for.
constexpr auto unsupported_options = std::to_array<std::string_view>(
    {"attr_scales", "attr_oscale", "attr_zero_points", "attr_dropout", "attr_rounding_mode",
     "attr_precomputed_reductions", "encoding"});

/// They choose how oneDNN computes or measures, not what.
constexpr auto ignored_options = std::to_array<std::string_view>({"alg",
                                                                  "allow_enum_tags_only",
                                                                  "attr_acc_mode",
                                                                  "attr_deterministic",
                                                                  "attr_fpmath",
                                                                  "attr_same_pd_check",
                                                                  "attr_scratchpad",
                                                                  "canonical",
                                                                  "check_ref_impl",
                                                                  "cold_cache",
                                                                  "cpu_isa_hints",
                                                                  "ctx_exe",
                                                                  "ctx_init",
                                                                  "engine",
                                                                  "fast_ref",
                                                                  "fast_ref_gpu",
                                                                  "fix_times_per_prb",
                                                                  "global_impl",
                                                                  "global_skip_impl",
                                                                  "impl",
                                                                  "max_ms_per_prb",
                                                                  "mem_check",
                                                                  "memory_kind",
                                                                  "mode",
                                                                  "mode_modifier",
                                                                  "num_streams",
                                                                  "perf_template",
                                                                  "repeats_per_prb",
                                                                  "runtime_dims_masks",
                                                                  "skip_impl",
                                                                  "start",
                                                                  "stream_kind",
                                                                  "summary",
                                                                  "verbose"});

bool among(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

void set_name(std::string_view name, ImportedRow& row) {
  if (name.size() >= 2 && name.starts_with('"') && name.ends_with('"')) {
    name = name.substr(1, name.size() - 2);
  }
  if (name.empty()) return;
  row.set("name", name);
  // oneDNN's own lists end a name in *N where the model has the layer N times.
  const std::size_t star = name.rfind('*');
  const std::string_view count = star == std::string_view::npos ? "" : name.substr(star + 1);
  if (!count.empty() && count[0] != '0' &&
      count.find_first_not_of("0123456789") == std::string_view::npos) {
    row.set("count", count);
  }
}

class BatchReader {
 public:
  explicit BatchReader(Loader& loader) : loader_(&loader) {}

  void read(const Source& source) {
    std::optional<Word> unfinished;  // A word that ended in a backslash goes on in the next.
    for_each_line(source, [&](std::string_view line, const Place& place) {
      for (Word& word : words_of(line, place)) {
        if (word.text.starts_with('#')) break;
        if (unfinished && !unfinished->text.empty()) {
          word = {std::move(unfinished->text.append(word.text)), unfinished->place};
        }
        unfinished.reset();
        if (word.text.ends_with('\\')) {
          word.text.pop_back();
          unfinished = std::move(word);
        } else {
          take(word);
        }
      }
      return true;
    });
    if (unfinished && !unfinished->text.empty()) take(*unfinished);
  }

 private:
  void take(const Word& word) {
    if (word.text.starts_with("--")) return take_option(word);
    if (word.text.ends_with("benchdnn") || word.text.starts_with("-v")) return;
    std::size_t combinations = 1;
    for (const auto& [name, values] : lists_) {
      combinations *= values.size();
      loader_->check_room(combinations, word.place);
    }
    for (std::size_t combination = 0; combination < combinations; ++combination) {
      Options options;
      std::size_t rest = combination;
      for (const auto& [name, values] : lists_) {
        options.set(name, values[rest % values.size()]);
        rest /= values.size();
      }
      take_descriptor(word, options);
    }
  }

  void take_option(const Word& word) {
    const std::size_t equals = std::min(word.text.find('='), word.text.size());
    const std::string name = canonical_word(word.text.substr(2, equals - 2));
    const Word value{word.text.substr(std::min(equals + 1, word.text.size())),
                     word.place.moved_by(equals + 1)};
    if (name == "batch")
      return loader_->include(value, [&](const Source& file) { read_nested(file); });
    if (name == "reset") return lists_.clear();
    if (among(drivers, name)) {
      if (std::exchange(driver_, name) != name) lists_.clear();
    } else if (among(translated_options, name) || among(unsupported_options, name)) {
      lists_[name] = list_of(value);
    } else if (!among(ignored_options, name) && !is_other_driver()) {
      std::vector<std::string_view> valid{"batch", "reset"};
      valid.insert(valid.end(), drivers.begin(), drivers.end());
      valid.insert(valid.end(), translated_options.begin(), translated_options.end());
      valid.insert(valid.end(), ignored_options.begin(), ignored_options.end());
      fail(word.place, unknown_word("benchdnn option", name, valid));
    }
  }

  /// Options that the file sets stay in force after it, so its name must outlive it.
  void read_nested(const Source& file) {
    read(file);
    const Source* name_only = &closed_files_.emplace_back(Source{file.name});
    for (auto& [name, values] : lists_) {
      for (Word& value : values) {
        if (value.place.source == &file) value.place.source = name_only;
      }
    }
  }

  static std::vector<Word> list_of(const Word& value) {
    constexpr std::size_t longest = 4096;
    if (value.text.size() > longest) {
      fail(value.place, fmt::format("this value is longer than the limit of {} bytes", longest));
    }
    std::vector<Word> values;
    for (const std::string_view item : split(value.text, ',')) {
      const auto offset = static_cast<std::size_t>(item.data() - value.text.data());
      values.push_back({lower_case(item), value.place.moved_by(offset)});
    }
    return values;
  }

  [[nodiscard]] bool is_other_driver() const {
    return !driver_.empty() && driver_ != "conv" && driver_ != "matmul";
  }

  void take_descriptor(const Word& word, const Options& options) {
    const std::size_t name_start = std::min(word.text.find_first_of("nN"), word.text.size());
    const Word shape{lower_case(word.text.substr(0, name_start)), word.place};
    const bool matmul =
        driver_.empty() ? shape.text.find(':') != std::string::npos : driver_ == "matmul";
    const std::string driver = is_other_driver() ? flag_name(driver_) + " " : "";
    ImportedRow row(matmul ? "gemm" : "conv", driver + options.text() + word.text, word.place);
    if (name_start < word.text.size()) set_name(word.text.substr(name_start + 1), row);
    row.add_to(*loader_, [&] {
      if (is_other_driver()) {
        throw CannotRun(
            fmt::format("benchdnn's {} is not supported, only conv and matmul", driver_));
      }
      (matmul ? translate_matmul : translate_conv)(shape, options, row);
      for (const std::string_view name : unsupported_options) {
        if (!options.get(name).text.empty()) throw CannotRun(flag_name(name) + " is not supported");
      }
      if (!options.get("match").text.empty()) row.note("--match is not applied");
    });
  }

  Loader* loader_;
  std::string driver_;  ///< Empty until one is named: then each descriptor's form decides.
  std::map<std::string, std::vector<Word>> lists_;
  std::deque<Source> closed_files_;
};

}  // namespace
}  // namespace benchdnn

void read_benchdnn(const Source& source, Loader& loader) {
  // Counted first, so that a file that is too long is refused before its cases are made.
  std::size_t descriptors = 0;
  for_each_line(source, [&](std::string_view line, const Place& place) {
    const std::string_view words = trim(line.substr(0, line.find('#')));
    const std::string_view last = words.substr(words.find_last_of(" \t") + 1);
    if (!last.starts_with('-') && !last.ends_with('\\')) loader.check_room(++descriptors, place);
    return true;
  });
  benchdnn::BatchReader(loader).read(source);
}

bool is_benchdnn_line(std::string_view line) {
  const std::string word = lower_case(line.substr(0, line.find_first_of(" \t")));
  if (word.ends_with("benchdnn") || (word.starts_with("--") && !word.starts_with("---")))
    return true;
  const std::string shape = word.substr(0, word.find('n'));
  const auto has = [&](std::string_view part) { return shape.find(part) != std::string::npos; };
  return shape.find_first_of("0123456789") != std::string::npos && !has(",") && !has(";") &&
         ((has("x") && has(":")) || has("ic") || has("oc"));
}

}  // namespace onegpu::app
