#include "suite/suite_writer.hpp"

#include <fmt/format.h>
#include <yaml.h>

#include <algorithm>
#include <new>
#include <string_view>
#include <utility>

#include "model/describe.hpp"
#include "model/operation.hpp"
#include "model/text.hpp"
#include "suite/layer_uses.hpp"
#include "suite/tree.hpp"

namespace onegpu::app {
namespace {

/// One document, through libyaml's emitter.
class YamlWriter {
 public:
  YamlWriter() {
    if (yaml_emitter_initialize(&emitter_) == 0) throw std::bad_alloc();
    yaml_emitter_set_output(&emitter_, append, &written_);
    yaml_emitter_set_unicode(&emitter_, 1);
    yaml_emitter_set_width(&emitter_, -1);  // A case stays on one line.
    emit(yaml_stream_start_event_initialize, YAML_UTF8_ENCODING);
    emit(yaml_document_start_event_initialize, nullptr, nullptr, nullptr, 1);
  }
  YamlWriter(const YamlWriter&) = delete;
  YamlWriter& operator=(const YamlWriter&) = delete;
  ~YamlWriter() { yaml_emitter_delete(&emitter_); }

  void open_map(yaml_mapping_style_t style) {
    emit(yaml_mapping_start_event_initialize, nullptr, nullptr, 1, style);
  }
  void close_map() { emit(yaml_mapping_end_event_initialize); }
  void open_list() {
    emit(yaml_sequence_start_event_initialize, nullptr, nullptr, 1, YAML_ANY_SEQUENCE_STYLE);
  }
  void close_list() { emit(yaml_sequence_end_event_initialize); }

  /// In quotes, a name such as "no" or "1e3" is text to every reader of YAML.
  YamlWriter& text(std::string_view text) { return scalar(text, YAML_DOUBLE_QUOTED_SCALAR_STYLE); }

  /// Without quotes if it is a number or one of our own words.
  YamlWriter& word(std::string_view word) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyz0123456789_-+.%";
    const bool is_plain =
        !word.empty() && word != "null" && word.find_first_not_of(plain) == std::string_view::npos;
    return is_plain ? scalar(word, YAML_PLAIN_SCALAR_STYLE) : text(word);
  }

  std::string finish() {
    emit(yaml_document_end_event_initialize, 1);
    emit(yaml_stream_end_event_initialize);
    return std::move(written_);
  }

 private:
  // NOLINTNEXTLINE(readability-non-const-parameter): the type is libyaml's
  static int append(void* written, unsigned char* bytes, std::size_t size) {
    static_cast<std::string*>(written)->append(reinterpret_cast<const char*>(bytes), size);
    return 1;
  }

  template <typename Initialize, typename... Arguments>
  void emit(Initialize initialize, Arguments... arguments) {
    yaml_event_t event;
    if (initialize(&event, arguments...) == 0 || yaml_emitter_emit(&emitter_, &event) == 0) {
      throw std::bad_alloc();
    }
  }

  YamlWriter& scalar(std::string_view text, yaml_scalar_style_t style) {
    if (!is_utf8(text)) {
      throw InputError(fmt::format("{} is not UTF-8, which YAML must be", in_quotes(text)));
    }
    const auto* bytes = reinterpret_cast<const yaml_char_t*>(text.empty() ? "" : text.data());
    emit(yaml_scalar_event_initialize, nullptr, nullptr, bytes, static_cast<int>(text.size()), 1, 1,
         style);
    return *this;
  }

  yaml_emitter_t emitter_{};
  std::string written_;
};

void write_options(YamlWriter& out, const Case& the_case, bool with_suite) {
  for (const auto& [option, values] : changed_options(the_case)) {
    if (option->name == "suite" && !with_suite) continue;
    out.word(option->name);
    if (option->many == Many::collect) out.open_list();
    for (const FieldValue& value : values) {
      option->kind == FieldKind::text ? out.text(to_text(value)) : out.word(to_text(value));
    }
    if (option->many == Many::collect) out.close_list();
  }
}

void write_entry(YamlWriter& out, const Entry& entry, bool with_suite) {
  out.open_map(YAML_FLOW_MAPPING_STYLE);
  if (entry.refusal) {
    out.word("op").word(entry.refusal->op);
    out.word("unsupported").text(entry.refusal->text);
    out.word("reason").text(entry.refusal->reason);
  } else {
    out.word("op").word(operation_name(entry.the_case.problem));
    for (const auto& [key, value] : changed_fields(entry.the_case.problem)) {
      out.word(key).word(to_text(value));
    }
  }
  write_options(out, entry.the_case, with_suite);
  out.close_map();
}

}  // namespace

std::string to_yaml(const Workload& workload) {
  Workload rows;
  for (const Entry& entry : workload) {
    for (Case& use : case_for_each_use(entry.the_case)) {
      rows.push_back({std::move(use), entry.refusal});
    }
  }
  const std::string suite = rows.empty() ? "" : rows.front().the_case.suite;
  // A row that cannot run takes no defaults, and so not the suite's name.
  const bool one_suite = std::ranges::all_of(
      rows, [&](const Entry& e) { return e.the_case.suite == suite && !e.refusal; });
  YamlWriter out;
  out.open_map(YAML_BLOCK_MAPPING_STYLE);
  out.word("version").word(fmt::to_string(suite_version));
  if (one_suite && !suite.empty()) out.word("name").text(suite);
  out.word("cases").open_list();
  for (const Entry& entry : rows) write_entry(out, entry, !one_suite);
  out.close_list();
  out.close_map();
  return out.finish();
}

}  // namespace onegpu::app
