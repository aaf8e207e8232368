// Written straight to text: as a tree, 100,000 results would take seconds and 400 MB.
#include <algorithm>
#include <span>

#include "model/text.hpp"
#include "report/json.hpp"
#include "report/json_keys.hpp"
#include "report/json_text.hpp"

namespace onegpu::app {
namespace {

bool needs_no_escape(std::string_view text) {
  return std::ranges::all_of(
      text, [](unsigned char c) { return c >= ' ' && c < 0x7f && c != '"' && c != '\\'; });
}

/// The members of one object. In the outermost, each has its line, and so has each result.
class Writer {
 public:
  Writer(std::string& out, bool outermost) : out_(out), outermost_(outermost) {}

  template <typename T>
  void operator()(std::string_view key, const T& value) {
    out_ += first_ ? '{' : ',';
    first_ = false;
    if (outermost_) out_ += "\n ";
    write(key);
    out_ += ':';
    if (outermost_) out_ += ' ';
    write(value);
  }
  template <typename T>
  void operator()(std::string_view key, const std::optional<T>& value) {
    if (value) (*this)(key, *value);
  }
  /// A case with one use has none listed.
  void operator()(std::string_view key, const std::vector<LayerUse>& uses) {
    if (!uses.empty()) (*this)(key, std::span(uses));
  }
  void required(std::string_view key, const auto& value) { (*this)(key, value); }
  void derived(std::string_view key, double value) { (*this)(key, value); }
  void close() { out_.append(first_ ? "{" : "").append(outermost_ ? "\n}\n" : "}"); }

  template <typename T>
  void write(const T& value) {
    if constexpr (std::is_enum_v<T>) {
      write(name(value));
    } else if constexpr (std::is_same_v<T, bool>) {
      out_ += value ? "true" : "false";
    } else if constexpr (std::is_integral_v<T>) {
      out_ += std::to_string(value);
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      if (needs_no_escape(value)) {
        ((out_ += '"') += value) += '"';
      } else {
        out_ += compact(value);
      }
    } else if constexpr (std::is_constructible_v<Json, T>) {
      out_ += compact(value);
    } else {
      Writer members(out_, false);
      list_keys(members, value);
      members.close();
    }
  }

  template <typename Record>
  void write(std::span<const Record> records) {
    out_ += '[';
    for (const Record& record : records) {
      if (&record != records.data()) out_ += ',';
      if (outermost_) out_ += "\n  ";
      write(record);
    }
    out_ += outermost_ && !records.empty() ? "\n ]" : "]";
  }

  void write(const std::vector<Result>& results) { write(std::span(results)); }

  void write(const FieldValues& fields) {
    Writer members(out_, false);
    for (const auto& field : fields) {
      std::visit([&](const auto& held) { members(field.first, held); }, field.second);
    }
    members.close();
  }

 private:
  std::string& out_;
  bool outermost_;
  bool first_ = true;
};

}  // namespace

std::string to_json(const Report& report, std::string_view comparison) {
  std::string out;
  out.reserve(1024 * (report.results.size() + 1));
  Writer members(out, true);
  members("schema_version", report_schema_version);
  if (!comparison.empty()) out.append(",\n \"comparison\": ").append(trim(comparison));
  list_keys(members, report);
  if (const std::vector<ModelTotal> totals = model_totals(report); !totals.empty()) {
    members("totals", std::span(totals));
  }
  members.close();
  return out;
}

std::string to_json(const Result& result) {
  std::string out;
  Writer members(out, false);
  list_keys(members, result);
  members.close();
  return out;
}

std::string to_json(std::span<const LayerUse> uses) {
  std::string out;
  Writer(out, false).write(uses);
  return out;
}

}  // namespace onegpu::app
