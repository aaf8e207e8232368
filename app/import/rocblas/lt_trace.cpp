#include "import/rocblas/lt_trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>

#include "import/rocblas/flags.hpp"
#include "import/rocblas/gemm.hpp"
#include "import/words.hpp"
#include "model/text.hpp"

namespace onegpu::app {
namespace {

/// The KEY=VALUE words of a line, in lower case. The rows in "Adesc=[rows=4]" are "adesc.rows".
class TraceLine {
 public:
  TraceLine(std::string_view text, const Place& place) : place_(place) {
    std::string group;
    for (const Word& word : words_of(lower_case(text), place)) {
      std::string_view rest = word.text;
      if (const std::size_t open = rest.find("=["); open != std::string_view::npos) {
        group = std::string(rest.substr(0, open)) + ".";
        rest.remove_prefix(open + 2);
      }
      const bool closes = rest.ends_with(']');
      const auto parts = split(rest.substr(0, rest.find(']')), '=');
      if (parts.size() == 2) values_.emplace(group + std::string(parts[0]), parts[1]);
      if (closes) group.clear();
    }
    if (!group.empty() || !values_.contains("beta")) fail(place, "the line is cut short");
  }

  /// Empty if it is absent.
  [[nodiscard]] std::string get(const std::string& key) const {
    const auto found = values_.find(key);
    return found == values_.end() ? "" : found->second;
  }
  [[nodiscard]] std::string need(const std::string& key) const {
    if (!values_.contains(key)) fail(place_, "it has no " + key);
    return get(key);
  }
  [[nodiscard]] const std::map<std::string, std::string>& all() const { return values_; }

 private:
  Place place_;
  std::map<std::string, std::string> values_;
};

/// "r_16bf" is bf16.
std::string bench_type_of(const std::string& theirs) {
  static const std::map<std::string, std::string> ours{{"r_32f", "f32"},   {"r_16f", "f16"},
                                                       {"r_16bf", "bf16"}, {"r_8i", "s8"},
                                                       {"r_8u", "u8"},     {"r_32i", "s32"}};
  if (!ours.contains(theirs)) throw CannotRun(fmt::format("type {} is not supported", theirs));
  return ours.at(theirs);
}

/// As hipblaslt-bench writes it.
std::string compute_type_of(std::string_view theirs) {
  if (is_among("*tf32 *32xf", theirs)) return "xf32";
  if (is_among("compute_32f_*16bf compute_32f_*bf16", theirs)) return "f32_bf16";
  if (is_among("compute_32f_*16f compute_32f_*f16", theirs)) return "f32_f16";
  if (theirs.starts_with("compute_16f")) return "f16";
  if (is_among("compute_32f* compute_32i*", theirs)) return "f32";
  throw CannotRun(fmt::format("the arithmetic {} is not supported", in_quotes(theirs)));
}

void refuse_other_problems(const TraceLine& line) {
  for (const auto& [key, value] : line.all()) {
    if (is_among("computedesc.?scalepointer computedesc.amax*", key) ||
        (is_among("?desc.order", key) && !value.ends_with("col")) ||
        (key == "computedesc.pointermode" && value.find("vector") != std::string::npos)) {
      throw CannotRun(fmt::format("{} is not supported", key.substr(key.find('.') + 1)));
    }
  }
}

/// The same call as flags of hipblaslt-bench.
ToolFlags flags_of(const TraceLine& line, const Place& place) {
  ToolFlags flags(place);
  const auto set = [&](std::string_view name, const std::string& value) {
    if (!value.empty())
      flags.set_default(find_tool_flag({std::string(name)}, blas_flags()).name, {value, place});
  };
  for (const std::string matrix : {"a", "b", "d"}) {
    const auto get = [&](const char* key) { return line.get(matrix + "desc." + key); };
    const std::string letter = matrix == "d" ? "c" : matrix;  // Our output replaces C.
    set(letter + "_type", bench_type_of(line.need(matrix + "desc.type")));
    set("ld" + letter, get("ld"));
    // Of each pair, cuBLASLt writes one and hipBLASLt the other.
    set("stride_" + letter, get("stridedbatchoffset") + get("batch_stride"));
    if (matrix == "d") set("batch_count", get("batchcount") + get("batch_count"));
    if (matrix == "d") continue;
    set("trans" + matrix,
        is_among("op_t op_c", line.get("computedesc.trans" + matrix)) ? "T" : "N");
  }
  set("any_stride", "1");
  set("sizem", line.need("ddesc.rows"));
  set("sizen", line.need("ddesc.cols"));
  set("sizek", line.need(flags.word("transA", "").text == "T" ? "adesc.rows" : "adesc.cols"));
  set("compute_type", compute_type_of(line.need("computedesc.computetype")));
  set("alpha", line.get("alpha"));
  set("beta", line.get("beta"));
  const std::string epilogue = line.get("computedesc.epilogue");
  for (const std::string_view step : split(epilogue, '_')) {
    if (step == "bias") {
      set("bias_vector", "1");
    } else if (is_among("relu gelu sigmoid swish", step)) {
      set("activation_type", step == "swish" ? "silu" : std::string(step));
    } else if (!step.empty() && !is_among("rocblaslt epilogue default ext", step)) {
      throw CannotRun(fmt::format("{} is not supported", epilogue));
    }
  }
  return flags;
}

void read_trace(const LoggedCall& call, Loader& loader) {
  ImportedRow row(call.op, call.text, call.place);
  row.repeat(call.repeats);
  row.add_to(loader, [&] {
    const TraceLine line(call.text, call.place);
    refuse_other_problems(line);
    translate_blas_gemm(flags_of(line, call.place), hipblaslt_dialect, row);
  });
}

}  // namespace

std::optional<LoggedCall> find_lt_trace(std::string_view line, const Place& place) {
  constexpr std::size_t longest_line = 8192;
  const std::size_t start = line.find("[Trace][");
  if (start == std::string_view::npos) return std::nullopt;
  line = line.substr(start, longest_line);
  if (!is_hipblaslt_trace(line) && !matches_glob("[Trace][cublasLt*Matmul]*", line))
    return std::nullopt;
  // Addresses differ from one call to the next.
  std::string text;
  for (const Word& word : words_of(line.substr(line.find(']', line.find("][") + 1) + 1), place)) {
    const std::size_t address = lower_case(word.text).find("=0x");
    text.append(text.empty() ? "" : " ").append(word.text.substr(0, address));
    if (address != std::string::npos) text += word.text.ends_with(']') ? "=*]" : "=*";
  }
  return LoggedCall{read_trace, "gemm", text, place};
}

bool is_hipblaslt_trace(std::string_view line) {
  return line.find("[Trace][rocblaslt_matmul]") != std::string_view::npos;
}

}  // namespace onegpu::app
