#include "import/rocblas/yaml.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "import/rocblas/flags.hpp"
#include "import/rocblas/gemm.hpp"
#include "model/text.hpp"

namespace onegpu::app {
namespace {

constexpr std::string_view rocblas_key = "rocblas_function";
constexpr std::string_view hipblaslt_key = "function";

const Member* function_member(std::span<const Member> entry) {
  const Member* function = find_member(entry, rocblas_key);
  return function != nullptr ? function : find_member(entry, hipblaslt_key);
}

std::string entry_text(std::span<const Member> entry) {
  std::vector<std::string> parts;
  for (const auto& [key, value, spelling] : entry) {
    if (key.text == "call_count") continue;
    parts.push_back(
        fmt::format("{}: {}", key.text, value.is(NodeKind::scalar) ? value.word().text : "..."));
  }
  return fmt::format("{{{}}}", fmt::join(parts, ", "));
}

BlasDialect dialect_of_function(std::string_view given) {
  if (given == "matmul") return hipblaslt_dialect;
  std::string_view function = given;
  if (function.starts_with("rocblas_")) function.remove_prefix(function.find('_') + 1);
  // In rocblas_sgemm, the letter is the type.
  const bool typed = function.find("gemm") == 1;
  return {.type = typed ? function.substr(0, 1) : "f32",
          .batching = batching_of(function.substr(typed ? 1 : 0), given)};
}

void read_entry(std::span<const Member> entry, const Place& place, std::uint64_t repeats,
                Loader& loader) {
  ImportedRow row("gemm", entry_text(entry), place);
  row.repeat(repeats);
  row.add_to(loader, [&] {
    if (const Member* name = find_member(entry, "name")) row.set_name(name->value.word().text);
    if (const Member* calls = find_member(entry, "call_count")) {
      row.repeat(parse_at(calls->value.word(), calls->key.text, parse_integer));
    }
    const Member* function = function_member(entry);
    if (function == nullptr)
      fail(place, "expected a map with the key rocblas_function or function");
    const std::string name = lower_case(function->value.word().text);
    const BlasDialect dialect = dialect_of_function(name);
    ToolFlags flags(place);
    for (const Member& member : entry) {
      if (&member == function || member.value.is(NodeKind::null)) continue;
      set_blas_key(member.key, member.value.word(), flags);
    }
    translate_blas_gemm(flags, dialect, row);
  });
}

void read_map(const LoggedCall& call, Loader& loader) {
  const std::string_view text = call.text;
  std::optional<Tree> tree;
  std::vector<Member> entry;
  try {
    if (!text.ends_with('}')) fail(call.place, "the map is not closed on its line");
    entry = tree.emplace(parse_yaml(text, call.place)).documents().at(0).members();
  } catch (const InputError& error) {
    ImportedRow(call.op, text, call.place).add_to(loader, [&] { throw error; });
    return;
  }
  read_entry(entry, call.place, call.repeats, loader);
}

}  // namespace

bool names_blas_function(std::string_view line) {
  const std::size_t key = line.find(hipblaslt_key);
  if (key == std::string_view::npos) return false;
  if (line.find(rocblas_key) != std::string_view::npos) return true;
  const std::string_view rest = line.substr(key + hipblaslt_key.size());
  const std::size_t value = std::min(rest.find_first_not_of("\"': "), rest.size());
  return rest.find(':') < value && rest.substr(value).starts_with("matmul");
}

bool has_spread_blas_maps(std::string_view text) {
  return std::ranges::any_of(split(text, '\n'), [](std::string_view line) {
    if (!names_blas_function(line) || line.starts_with('#')) return false;
    const auto has = [&](char mark) { return line.find(mark) != std::string_view::npos; };
    return !has('{') || (!has('}') && line.ends_with(','));
  });
}

std::optional<LoggedCall> find_blas_map(std::string_view line, const Place& place) {
  const std::size_t brace = line.find('{');
  if (brace == std::string_view::npos || !names_blas_function(line.substr(brace))) return {};
  return blas_map_call(line.substr(brace), place.moved_by(brace));
}

LoggedCall blas_map_call(std::string_view map, const Place& place) {
  const std::size_t end = map.rfind('}');
  const std::size_t length = end == std::string_view::npos ? map.size() : end + 1;
  return {read_map, "gemm", std::string(map.substr(0, length)), place};
}

bool read_blas_entry(std::span<const Member> entry, const Place& place, Loader& loader) {
  if (function_member(entry) == nullptr) return false;
  read_entry(entry, place, 1, loader);
  return true;
}

}  // namespace onegpu::app
