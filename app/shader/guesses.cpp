#include "shader/guesses.hpp"

#include <algorithm>
#include <array>
#include <regex>

#include "model/describe.hpp"
#include "model/text.hpp"
#include "shader/pass_setting.hpp"

namespace onegpu::app {
namespace {

/// The pattern is for all of a name, in lower case and without underscores.
struct Synonym {
  std::string_view operation, pattern, meaning;
};

constexpr auto tensor_synonyms = std::to_array<Synonym>({
    {"gemm", "(d|dev|g|mat|matrix|data|buf|in)?a(ptr|data|buf|buffer|mat|matrix)?|lhs|left", "a"},
    {"gemm", "(d|dev|g|mat|matrix|data|buf|in)?b(ptr|data|buf|buffer|mat|matrix)?|rhs|right", "b"},
    {"gemm",
     "(d|dev|g|mat|matrix|data|buf)?[cd](ptr|data|buf|buffer|mat|matrix)?|.*(out|res|dst).*", "c"},
    {"conv", ".*(filt|kern|weight|mask).*", "w"},
    {"conv", ".*(out|result|dst|dest).*", "y"},
    {"conv", ".*(in|src|im).*", "x"},
    {"filter", ".*(out|result|dst|dest).*", "result"},
    {"filter", ".*(filt|kern|weight|mask|coef).*", "weights"},
    {"filter", ".*(in|src|source|im).*", "image"},
    {"attention", "d?q(uery|ueries|ptr)?", "q"},
    {"attention", "d?k(ey|eys|ptr)?", "k"},
    {"attention", "d?v(alue|alues|ptr)?", "v"},
    {"attention", "d?o(ptr)?|.*out.*", "o"},
});

constexpr auto value_synonyms = std::to_array<Synonym>({
    {"gemm", "(num)?(a?rowsa?|crows|rowsc)|h(eight)?a", "m"},
    {"gemm", "(num)?([bc]?col(umn)?s[bc]?)|w(idth)?b|width|size|dim", "n"},
    {"gemm", "(num)?(acol(umn)?s|col(umn)?sa|brows|rowsb)|w(idth)?a|inner|depth", "k"},
    {"conv", "n|b|batchsize", "batch"},
    {"conv", "c|ic|cin|inc|(num|input)?channels", "in_channels"},
    {"conv", "k|m|oc|cout|outc|(num)?filters|outputchannels", "out_channels"},
    {"conv", "h|ih|hin|(in|input|image|img)h(eight)?|rows", "height"},
    {"conv", "w|iw|win|(in|input|image|img)w(idth)?|cols", "width"},
    {"conv", "p|oh|hout|out(put)?h(eight)?", "out_height"},
    {"conv", "q|ow|wout|out(put)?w(idth)?", "out_width"},
    {"conv", "r|kh|fh|(filter|kernel|mask)h(eight)?", "kernel_h"},
    {"conv", "s|kw|fw|(filter|kernel|mask|k)(w|width|size)", "kernel_w"},
    {"conv", "stride", "stride_h"},
    {"conv", "dilation", "dilation_h"},
    {"conv", "pad(ding)?h?", "pad_top"},
    {"conv", "pad(ding)?w", "pad_left"},
    {"filter", "r|.*radius", "radius"},
    {"filter", "kh|(filter|kernel|mask)h(eight)?", "kernel_h"},
    {"filter", "kw|(filter|kernel|mask|k)(w|width|size|dim|len|length)", "kernel_w"},
    {"filter", ".*pitch.*", "pitch"},
    {"filter", "w|nx|.*(width|cols|columns)", "width"},
    {"filter", "h|ny|.*(height|rows)", "height"},
    {"attention", "b|batchsize", "batch"},
    {"attention", "h|n(um)?heads?", "heads"},
    {"attention", "d|dim|dk|dhead|headsize", "head_dim"},
    {"attention", "m|nq|qlen|seqlenq", "queries"},
    {"attention", "n|nk|kv?len|seq(len)?k?", "keys"},
    {"attention", ".*scale", "scale"},
});

struct Grid {
  std::string_view operation, columns, rows, planes;
};

constexpr auto grids = std::to_array<Grid>({
    {"gemm", "n", "m", "batch"},
    {"conv", "out_width", "out_height", "batch * out_channels"},
    {"filter", "width", "height", "1"},
    {"attention", "value_dim", "queries", "batch * heads"},
});

std::string plain(std::string_view name) {
  std::string letters = lower_case(name);
  std::erase(letters, '_');
  return letters;
}

std::optional<std::string> meaning_of(const std::string& name, const auto& exact_names,
                                      std::span<const Synonym> synonyms,
                                      const Operation& operation) {
  const auto same = std::ranges::find(exact_names, plain(name), plain);
  if (same != exact_names.end()) return std::string(*same);
  for (const Synonym& synonym : synonyms) {
    if (synonym.operation == operation_name(operation.problem()) &&
        std::regex_match(plain(name), std::regex(std::string(synonym.pattern)))) {
      return std::string(synonym.meaning);
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<BufferGuess> guess_tensors(const std::vector<NamedBuffer>& buffers,
                                       const Operation& operation) {
  std::vector<std::string> left = tensor_names(operation);
  std::vector<BufferGuess> guesses;
  for (const NamedBuffer& buffer : buffers) {
    const auto meant = meaning_of(buffer.name, left, tensor_synonyms, operation);
    const bool by_name = meant && std::erase(left, *meant) > 0;
    guesses.push_back({by_name ? *meant : buffer.name, by_name});
  }
  const std::string output = operation.output().name;
  const auto give = [&](std::size_t i, const std::string& tensor) {
    if (guesses[i].by_name || guesses[i].tensor == output) return false;
    if (std::erase(left, tensor) == 0) return false;
    guesses[i].tensor = tensor;
    return true;
  };
  for (std::size_t i = buffers.size(); i-- > 0;) {
    if (!buffers[i].is_read_only && give(i, output)) break;
  }
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    for (const Tensor& input : operation.inputs()) {
      if (give(i, input.name)) break;
    }
  }
  return guesses;
}

std::optional<std::string> guess_value(const std::string& name, const Operation& operation) {
  std::vector<std::string_view> fields{"activation_first", "activation_second"};
  for (const Field& row : model_of(operation.problem()).fields) fields.push_back(row.name);
  return meaning_of(name, fields, value_synonyms, operation);
}

std::vector<std::string> guess_grid(const Operation& operation, int dimensions) {
  const auto grid = std::ranges::find(grids, operation_name(operation.problem()), &Grid::operation);
  if (grid == grids.end()) return {"1"};
  std::vector<std::string> sizes{std::string(grid->columns), std::string(grid->rows)};
  if (dimensions == 1) return {sizes[1] + " * " + sizes[0]};
  if (dimensions == 3) sizes.emplace_back(grid->planes);
  return sizes;
}

}  // namespace onegpu::app
