#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "suite/tree.hpp"

namespace onegpu::app {
namespace {

using Json = nlohmann::json;

/// The parser gives no places, so they come from how far it has read its stream.
class JsonReader final : public nlohmann::json_sax<Json> {
 public:
  explicit JsonReader(const Source& source)
      : text_(source.text), stream_(source.text), place_{&source}, tree_(&source) {}

  Tree read() && {
    Json::sax_parse(stream_, this, Json::input_format_t::json, true, true);
    return std::move(tree_);
  }

  bool null() override {
    tree_.add_null(token_start());
    return true;
  }
  bool boolean(bool value) override { return scalar(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return scalar(fmt::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return scalar(fmt::to_string(value)); }
  bool number_float(number_float_t /*value*/, const string_t& text) override {
    return scalar(text);
  }
  bool string(string_t& text) override { return scalar(text); }
  bool key(string_t& text) override { return scalar(text); }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(NodeKind::map); }
  bool start_array(std::size_t /*size*/) override { return open(NodeKind::list); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::detail::exception& error) override {
    constexpr std::size_t longest_cause = 200;
    std::string_view cause = error.what();
    cause.remove_prefix(cause.find("] ") + 2);
    if (cause.starts_with("parse error")) cause.remove_prefix(cause.find(": ") + 2);
    fail(advance_to(position - 1), fmt::format("bad JSON: {}", cause.substr(0, longest_cause)));
  }

 private:
  Place advance_to(std::size_t offset) {
    for (; offset_ < std::min(offset, text_.size() - 1); ++offset_) {
      const bool new_line = text_[offset_] == '\n';
      place_.line += new_line ? 1 : 0;
      place_.column = new_line ? 1 : place_.column + 1;
    }
    return place_;
  }

  /// The place of the token that the parser has just read.
  Place token_start() {
    const Place start = advance_to(text_.find_first_not_of(" \t\n,:", offset_));
    const char first = text_[offset_];
    // The parser finds the end of a number by reading one character more.
    const bool is_number = first == '-' || (first >= '0' && first <= '9');
    const std::streamoff read = stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
    advance_to(static_cast<std::size_t>(read) - (is_number ? 1 : 0));
    return start;
  }

  bool scalar(std::string_view text) {
    const Place place = token_start();
    if (text.find('\0') != std::string_view::npos) fail(place, "text cannot hold a NUL character");
    tree_.add_scalar(text, place);
    return true;
  }

  bool open(NodeKind kind) {
    tree_.open(kind, token_start());
    return true;
  }

  bool close() {
    token_start();
    tree_.close();
    return true;
  }

  std::string_view text_;
  std::istringstream stream_;
  std::size_t offset_ = 0;  ///< Where place_ is.
  Place place_;
  Tree tree_;
};

}  // namespace

Tree parse_json(const Source& source) { return JsonReader(source).read(); }

bool is_utf8(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) return true;
  try {
    return !Json(text).dump().empty();
  } catch (const Json::type_error&) {
    return false;
  }
}

}  // namespace onegpu::app
