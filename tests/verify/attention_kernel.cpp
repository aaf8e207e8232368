#include "verify/attention_kernel.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "ops/quantised/block_format.hpp"

namespace onegpu::app::test {
namespace {

constexpr float hidden = -std::numeric_limits<float>::infinity();
using Tail = AttentionKernel::Tail;

float in(DType type, float x) { return type == DType::f32 ? x : decode(type, encode(type, x)); }

/// With the permissions of the problem turned into types.
AttentionKernel for_problem(AttentionKernel kernel, const AttentionProblem& p) {
  if (!kernel.takes_permissions) return kernel;
  kernel.weight_type = is_block(p.type_v()) ? DType::f16 : p.type_v();
  if (is_block(p.type_k())) kernel.k_type = p.type_q();
  if (is_block(p.type_v())) kernel.v_type = DType::f16;
  if (p.narrow_to == Narrowing::bf16 || permits_f16(p.narrow_to)) {
    kernel.q_type = kernel.k_type = kernel.v_type = kernel.weight_type =
        p.narrow_to == Narrowing::bf16 ? DType::bf16 : DType::f16;
  }
  kernel.score_type = kernel.sum_type = p.accumulate;
  return kernel;
}

struct Part {
  float maximum = hidden, total = 0;
  std::vector<float> sums;
};

class Query {
 public:
  Query(const AttentionKernel& kernel, const AttentionProblem& p, const Arrays& inputs,
        std::uint64_t row)
      : kernel_(kernel),
        p_(p),
        inputs_(inputs),
        heads_first_(p.layout == AttentionLayout::bhsd),
        batch_(row / p.heads / p.queries),
        head_(heads_first_ ? row / p.queries % p.heads : row % p.heads),
        query_(heads_first_ ? row % p.queries : row / p.heads % p.queries),
        q_(p.head_dim),
        cached_(max_head_dim) {
    inputs.at("q").read(row * p.head_dim, 1, p.head_dim, q_.data());
    for (float& x : q_) x = in(kernel.q_type, scales_first() ? x * *p.scale : x);
  }

  std::vector<float> output() {
    const auto tiles = (static_cast<std::int64_t>(p_.keys) + kernel_.tile - 1) / kernel_.tile;
    const std::int64_t each = (tiles + kernel_.splits - 1) / kernel_.splits;
    std::vector<Part> parts;
    for (std::int64_t first = 0; first < tiles; first += each) {
      Part part{.sums = std::vector<float>(p_.value_dim)};
      if (!kernel_.subtracts_maximum) part.maximum = 0;
      const std::int64_t count = std::min(each, tiles - first);
      for (std::int64_t i = 0; i < count; ++i)
        add_tile(part, (first + (kernel_.backwards ? count - 1 - i : i)) * kernel_.tile);
      parts.push_back(part);
      if (p_.sinks && (first == 0 || kernel_.sink_in_every_split)) {
        const float sink = kernel_.sink(p_, inputs_.at("sinks").get(head_));
        parts.push_back({sink, sink == hidden ? 0.0F : 1.0F, std::vector<float>(p_.value_dim)});
      }
    }
    return merged(parts);
  }

 private:
  [[nodiscard]] bool scales_first() const { return kernel_.q_type != DType::f32; }

  [[nodiscard]] float added(float sum, float left, float right) const {
    if (!kernel_.truncates) return sum + left * right;
    const double exact = sum + double{left} * right;
    const auto nearest = static_cast<float>(exact);
    return std::abs(nearest) > std::abs(exact) && std::isfinite(nearest)
               ? std::nextafter(nearest, 0.0F)
               : nearest;
  }

  /// Beyond its tensor lies the poison of a guard zone.
  void read(const char* tensor, DType type, std::uint64_t width, std::uint64_t key) {
    const std::uint64_t head = kernel_.kv_head(head_, head_ * p_.kv_heads / p_.heads);
    const std::uint64_t row = heads_first_ ? (batch_ * p_.kv_heads + head) * p_.capacity + key
                                           : (batch_ * p_.capacity + key) * p_.kv_heads + head;
    if (key >= p_.keys && kernel_.tail == Tail::counts_zeros) {
      std::ranges::fill(cached_, 0);
    } else if (row >= p_.batch * p_.kv_heads * p_.capacity) {
      std::ranges::fill(cached_, std::numeric_limits<float>::quiet_NaN());
    } else if (is_block(type)) {
      read_weights(inputs_.at(tensor), type, row * width, width, cached_.data());
    } else {
      inputs_.at(tensor).read(row * width, 1, width, cached_.data());
    }
  }

  [[nodiscard]] int times_seen(std::int64_t key) const {
    const auto keys = static_cast<std::int64_t>(p_.keys);
    if (key >= keys) return kernel_.tail == Tail::counts_zeros || kernel_.tail == Tail::reads_both;
    const auto query = static_cast<std::int64_t>(query_);
    const std::int64_t behind =
        kernel_.place(query, keys - static_cast<std::int64_t>(p_.queries) + query) - key;
    const bool too_far = p_.window != 0 && behind >= static_cast<std::int64_t>(p_.window);
    return kernel_.times(key, p_.causal && (behind < 0 || too_far) ? 0 : 1);
  }

  float score_of(std::uint64_t key) {
    read("k", p_.type_k(), p_.head_dim, key);
    float product = 0;
    for (std::size_t d = 0; d < q_.size(); ++d)
      product = added(product, q_[d], in(kernel_.k_type, cached_[d]));
    product = in(kernel_.score_type, product);
    const bool masked = p_.mask && key < p_.keys;
    const float bias =
        masked ? alibi_slope(p_, head_) * inputs_.at("mask").get(query_ * p_.keys + key) : 0;
    if (kernel_.score) return kernel_.score(p_, product, bias);
    const float x = scales_first() ? product : product * *p_.scale;
    return (p_.softcap == 0 ? x : p_.softcap * std::tanh(x / p_.softcap)) + bias;
  }

  void add_tile(Part& part, std::int64_t first) {
    std::vector<float> scores;
    for (std::int64_t key = first; key < first + kernel_.tile; ++key)
      scores.push_back(times_seen(key) > 0 ? score_of(key) : hidden);
    float highest = part.maximum;
    for (const float score : scores)
      highest = std::max(highest, kernel_.subtracts_maximum ? score : 0);
    // In base 2, with the maximum scaled apart, as FlashAttention has it.
    constexpr float log2e = std::numbers::log2e_v<float>;
    const float origin = highest == hidden && kernel_.guards_hidden_tiles ? 0 : highest;
    const float factor = std::exp2((part.maximum - origin) * log2e);
    part.maximum = highest;
    if (kernel_.rescales_total) part.total *= factor;
    for (float& sum : part.sums) sum *= kernel_.rescales_sums ? factor : 1;
    for (std::int64_t key = first; key < first + kernel_.tile; ++key) {
      const bool is_tail = key >= static_cast<std::int64_t>(p_.keys);
      if (is_tail ? kernel_.tail == Tail::skips : times_seen(key) == 0) continue;
      const float weight = std::exp2(std::fma(scores[key - first], log2e, -origin * log2e)) *
                           static_cast<float>(times_seen(key));
      const float rounded = in(kernel_.weight_type, weight);
      part.total = in(kernel_.total_type,
                      part.total + (kernel_.total_of_rounded_weights ? rounded : weight));
      read("v", p_.type_v(), p_.value_dim, key);
      for (std::size_t d = 0; d < part.sums.size(); ++d)
        part.sums[d] = added(part.sums[d], rounded, in(kernel_.v_type, cached_[d]));
    }
    for (float& sum : part.sums) sum = in(kernel_.sum_type, sum);
  }

  /// Each part is divided by its own total, and weighed by the logarithm of that.
  [[nodiscard]] std::vector<float> merged(const std::vector<Part>& parts) const {
    const auto logarithm = [&](const Part& part) {
      return (kernel_.rescales_splits ? part.maximum : 0) + std::log(part.total);
    };
    float highest = hidden;
    for (const Part& part : parts) highest = std::max(highest, logarithm(part));
    float total = 0;
    for (const Part& part : parts)
      total += part.total == 0 ? 0 : std::exp(logarithm(part) - highest);
    std::vector<float> output(p_.value_dim);
    for (const Part& part : parts) {
      if (part.total == 0 && kernel_.guards_empty_rows) continue;
      const float share =
          parts.size() == 1 ? 1 : std::exp(logarithm(part) - (highest + std::log(total)));
      for (std::size_t d = 0; d < output.size(); ++d)
        output[d] += share * (part.sums[d] / part.total);
    }
    return output;
  }

  const AttentionKernel& kernel_;
  const AttentionProblem& p_;
  const Arrays& inputs_;
  bool heads_first_;
  std::uint64_t batch_, head_, query_;
  std::vector<float> q_, cached_;
};

}  // namespace

Array AttentionKernel::run(const Operation& operation, const Arrays& inputs) {
  AttentionProblem p = resolve(std::get<AttentionProblem>(operation.problem()));
  misread(p);
  Arrays loaded = clone(inputs);
  misload(loaded);
  const AttentionKernel kernel = for_problem(*this, p);
  Array output(p.dtype_o, operation.output().shape);
  for (std::uint64_t row = 0; row < output.size() / p.value_dim; ++row) {
    const std::vector<float> values = Query(kernel, p, loaded, row).output();
    for (std::uint64_t d = 0; d < p.value_dim; ++d) output.set(row * p.value_dim + d, values[d]);
  }
  return output;
}

}  // namespace onegpu::app::test
