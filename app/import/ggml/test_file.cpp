#include "import/ggml/test_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <string>
#include <vector>

#include "import/ggml/gguf_header.hpp"
#include "import/ggml/lines.hpp"
#include "model/text.hpp"

namespace onegpu::app {
namespace {

/// In the order of ggml_op in release 0.27.
constexpr std::string_view operation_names =
    "NONE DUP ADD ADD_ID ADD1 ACC SUB MUL DIV SQR SQRT LOG SIN COS SUM SUM_ROWS CUMSUM MEAN ARGMAX "
    "COUNT_EQUAL REPEAT REPEAT_BACK CONCAT SILU_BACK NORM RMS_NORM RMS_NORM_BACK GROUP_NORM "
    "L2_NORM MUL_MAT MUL_MAT_ID OUT_PROD SCALE SET CPY CONT RESHAPE VIEW PERMUTE TRANSPOSE "
    "GET_ROWS GET_ROWS_BACK SET_ROWS DIAG DIAG_MASK_INF DIAG_MASK_ZERO SOFT_MAX SOFT_MAX_BACK ROPE "
    "ROPE_BACK CLAMP CONV_TRANSPOSE_1D IM2COL IM2COL_BACK IM2COL_3D COL2IM_1D CONV_2D CONV_3D "
    "CONV_2D_DW CONV_TRANSPOSE_2D POOL_1D POOL_2D POOL_2D_BACK UPSCALE PAD PAD_REFLECT_1D ROLL "
    "ARANGE TIMESTEP_EMBEDDING ARGSORT TOP_K LEAKY_RELU TRI FILL FLASH_ATTN_EXT FLASH_ATTN_BACK "
    "SSM_CONV SSM_SCAN WIN_PART WIN_UNPART GET_REL_POS ADD_REL_POS RWKV_WKV6 GATED_LINEAR_ATTN "
    "RWKV_WKV7 SOLVE_TRI GATED_DELTA_NET LIGHTNING_INDEXER DSV4_HC_COMB DSV4_HC_PRE DSV4_HC_POST "
    "UNARY MAP_CUSTOM1 MAP_CUSTOM2 MAP_CUSTOM3 CUSTOM CROSS_ENTROPY_LOSS CROSS_ENTROPY_LOSS_BACK "
    "OPT_STEP_ADAMW OPT_STEP_SGD GLU";

constexpr std::int64_t most_op_params = 16;
constexpr std::int64_t most_sources = 10;

using Four = std::array<std::int64_t, 4>;

struct NodeSource {
  std::string type;
  Four sizes{}, strides{};
};

struct GraphNode {
  std::int64_t operation = 0;
  Four sizes{};
  std::vector<std::int64_t> op_params;
  std::vector<NodeSource> sources;
  std::string_view name;
};

/// Takes whole numbers off the start of a line. After one that is missing, all are 0.
class Numbers {
 public:
  explicit Numbers(std::string_view line) : rest_(line) {}

  std::int64_t next() {
    std::int64_t number = 0;
    const std::string_view word = rest_.substr(0, rest_.find_first_of(" \t"));
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    is_whole_ = is_whole_ && error == std::errc() && end == word.data() + word.size();
    rest_ = trim(rest_.substr(word.size()));
    return is_whole_ ? number : 0;
  }
  std::int64_t count(std::int64_t most) {
    const std::int64_t number = next();
    is_whole_ = is_whole_ && number >= 0 && number <= most;
    return is_whole_ ? number : 0;
  }
  Four four() { return {next(), next(), next(), next()}; }

  [[nodiscard]] bool is_whole() const { return is_whole_; }
  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
  bool is_whole_ = true;
};

std::optional<GraphNode> node_in(std::string_view line) {
  constexpr std::int64_t largest_enumerator = 255;
  Numbers numbers(line);
  GraphNode node{.operation = numbers.count(largest_enumerator)};
  numbers.count(largest_enumerator);  // The type of its result.
  node.sizes = numbers.four();
  node.op_params.resize(numbers.count(most_op_params));
  for (std::int64_t& word : node.op_params) word = numbers.next();
  node.sources.resize(numbers.count(most_sources));
  for (NodeSource& source : node.sources) {
    source = {ggml_type_name(numbers.count(largest_enumerator)), numbers.four(), numbers.four()};
  }
  node.name = numbers.rest();
  if (!numbers.is_whole() || node.sources.empty() ||
      (!node.name.empty() && is_digit(node.name[0]))) {
    return std::nullopt;
  }
  return node;
}

/// Each release adds operations before attention's number, but no other has its shapes.
bool is_attention(const GraphNode& node) {
  if (node.sources.size() < 3 || node.sources.size() > 5) return false;
  const Four& q = node.sources[0].sizes;
  const Four& k = node.sources[1].sizes;
  const Four& v = node.sources[2].sizes;
  return q[0] == k[0] && k[1] == v[1] && k[2] == v[2] &&
         node.sizes == Four{v[0], q[2], q[1], q[3]} && node.sources[2].type != "i32" &&
         node.sources[1].type != "i64";
}

bool is_product_node(const GraphNode& node) {
  if (node.sources.size() != 2) return false;
  const Four& a = node.sources[0].sizes;
  const Four& b = node.sources[1].sizes;
  return a[0] == b[0] && node.sizes == Four{a[1], b[1], b[2], b[3]};
}

std::string name_of(const GraphNode& node) {
  static const std::vector<std::string_view> names = split(operation_names, ' ');
  if (is_attention(node)) return "FLASH_ATTN_EXT";
  const std::string_view name = node.operation < std::ssize(names) ? names[node.operation] : "";
  const bool is_misnumbered =
      name == "FLASH_ATTN_EXT" || (name == "MUL_MAT" && !is_product_node(node));
  return name.empty() || is_misnumbered ? fmt::format("operation {}", node.operation)
                                        : std::string(name);
}

/// As test-backend-ops prints them.
std::string parameters_of(const GraphNode& node) {
  std::vector<std::string> words;
  for (std::size_t i = 0; i < node.op_params.size(); ++i) {
    if (node.op_params[i] != 0) words.push_back(fmt::format("{}:{}", i, node.op_params[i]));
  }
  std::vector<std::string> sources;
  for (const auto& [type, sizes, strides] : node.sources) {
    sources.push_back(
        fmt::format("{}[{}]nb[{}]", type, fmt::join(sizes, ","), fmt::join(strides, ",")));
  }
  const bool is_named = node.name.size() > 1 && node.name.find('=') == std::string_view::npos;
  return fmt::format("{}op_params=[{}],sources={}",
                     is_named ? fmt::format("name={},", shortened(node.name, 200)) : "",
                     fmt::join(words, ","), fmt::join(sources, ","));
}

}  // namespace

std::optional<LoggedCall> find_ggml_node(std::string_view line, const Place& place) {
  if (line.empty() || !is_digit(line[0])) return std::nullopt;
  const std::optional<GraphNode> node = node_in(line);
  if (!node) return std::nullopt;
  const std::string name = name_of(*node);
  return ggml_call(name, fmt::format("{}({})", name, parameters_of(*node)), place);
}

}  // namespace onegpu::app
