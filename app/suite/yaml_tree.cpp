// From libyaml's events, so that limits are checked before a long list is in memory.
#include <fmt/format.h>
#include <yaml.h>

#include <algorithm>
#include <memory>
#include <unordered_map>

#include "model/text.hpp"
#include "suite/tree.hpp"

namespace onegpu::app {
namespace {

std::string_view as_text(const yaml_char_t* bytes) {
  return bytes == nullptr ? "" : reinterpret_cast<const char*>(bytes);
}

bool is_null(const yaml_event_t& event, std::string_view text) {
  return event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
         (text.empty() || text == "~" || text == "null");
}

class YamlReader {
 public:
  YamlReader(std::string_view text, const Place& start)
      : text_(text), start_(start), tree_(start.source) {}

  Tree read() && {
    yaml_parser_t parser;
    if (yaml_parser_initialize(&parser) == 0) throw std::bad_alloc();
    const std::unique_ptr<yaml_parser_t, decltype(&yaml_parser_delete)> parser_guard(
        &parser, yaml_parser_delete);
    yaml_parser_set_encoding(&parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&parser, reinterpret_cast<const yaml_char_t*>(text_.data()),
                                 text_.size());
    for (bool more = true; more;) {
      yaml_event_t event;
      if (yaml_parser_parse(&parser, &event) == 0) refuse(parser);
      const std::unique_ptr<yaml_event_t, decltype(&yaml_event_delete)> event_guard(
          &event, yaml_event_delete);
      take(event);
      more = event.type != YAML_STREAM_END_EVENT;
    }
    return std::move(tree_);
  }

 private:
  [[nodiscard]] Place place_of(const yaml_mark_t& mark) const {
    if (mark.line == 0) return start_.moved_by(mark.column);
    return Place{start_.source, start_.line + static_cast<std::uint32_t>(mark.line)}.moved_by(
        mark.column);
  }

  [[noreturn]] void refuse(const yaml_parser_t& parser) const {
    if (parser.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
    if (parser.error == YAML_READER_ERROR) {
      const std::string_view before = text_.substr(0, parser.problem_offset);
      const auto lines = static_cast<std::size_t>(std::ranges::count(before, '\n'));
      fail(place_of({0, lines, before.size() - (before.rfind('\n') + 1)}),
           fmt::format("{}; save the file as UTF-8 text", parser.problem));
    }
    std::string message = fmt::format("bad YAML: {}", parser.problem);
    if (parser.context != nullptr) {
      message +=
          fmt::format(" {} from line {}", parser.context, place_of(parser.context_mark).line);
    }
    fail(place_of(parser.problem_mark), message);
  }

  void remember(std::string_view anchor, std::uint32_t node) {
    if (!anchor.empty()) anchors_[std::string(anchor)] = node;
  }

  void open(NodeKind kind, const yaml_char_t* anchor, const Place& place) {
    tree_.open(kind, place);
    open_anchors_.emplace_back(as_text(anchor));
  }

  void add_scalar(const yaml_event_t& event, const Place& place) {
    const std::string_view text = as_text(event.data.scalar.value);
    if (text.size() != event.data.scalar.length) fail(place, "text cannot hold a NUL character");
    remember(as_text(event.data.scalar.anchor),
             is_null(event, text) ? tree_.add_null(place) : tree_.add_scalar(text, place));
  }

  void add_alias(std::string_view anchor, const Place& place) {
    const auto found = anchors_.find(std::string(anchor));
    if (found == anchors_.end()) {
      fail(place, fmt::format("the alias {} has no finished anchor before it", in_quotes(anchor)));
    }
    tree_.alias(found->second, place);
  }

  void take(const yaml_event_t& event) {
    const Place place = place_of(event.start_mark);
    switch (event.type) {
      case YAML_SCALAR_EVENT:
        return add_scalar(event, place);
      case YAML_ALIAS_EVENT:
        return add_alias(as_text(event.data.alias.anchor), place);
      case YAML_SEQUENCE_START_EVENT:
        return open(NodeKind::list, event.data.sequence_start.anchor, place);
      case YAML_MAPPING_START_EVENT:
        return open(NodeKind::map, event.data.mapping_start.anchor, place);
      case YAML_SEQUENCE_END_EVENT:
      case YAML_MAPPING_END_EVENT:
        remember(open_anchors_.back(), tree_.close());
        return open_anchors_.pop_back();
      default:
        return;
    }
  }

  std::string_view text_;
  Place start_;
  Tree tree_;
  std::unordered_map<std::string, std::uint32_t> anchors_;
  std::vector<std::string> open_anchors_;
};

}  // namespace

Tree parse_yaml(std::string_view text, const Place& start) {
  return YamlReader(text, start).read();
}

}  // namespace onegpu::app
