// Attention in the table of operations: its fields, and its known answers.
#include <algorithm>
#include <array>
#include <utility>

#include "attention/families.hpp"
#include "core/fields.hpp"
#include "trust/known_answers.hpp"

namespace onegpu {
namespace trust {
namespace {

Arithmetic arithmetic_of(const Problem& problem) {
  const planning::InputTypes types =
      planning::Attention{std::get<AttentionProblem>(problem)}.types();
  return {types.a, types.b};
}

/// Scores are whole multiples of this scale, so only the keys with a row's highest have any weight.
constexpr float steep_scale = 64;

std::vector<Problem> questions(const Arithmetic& arithmetic) {
  return {AttentionProblem{.heads = 1,
                           .queries = 24,
                           .keys = 150,
                           .head_dim = 32,
                           .scale = steep_scale,
                           .causal = true,
                           .dtype = arithmetic.weights}};
}

KnownAnswer solve(const Problem& question) {
  const auto& p = std::get<AttentionProblem>(question);
  const std::uint64_t width = p.head_dim;
  const Values q = small_numbers(p.type_q(), p.queries * width, 1);
  const Values k = small_numbers(p.type_k(), p.keys * width, 2);
  const Values v = small_numbers(p.type_v(), p.keys * width, 3);
  Values o(q.size());
  for (std::uint64_t query = 0; query < p.queries; ++query) {
    Values scores(query + p.keys - p.queries + 1);
    for (std::uint64_t at = 0; at < scores.size() * width; ++at) {
      scores[at / width] += q[query * width + at % width] * k[at];
    }
    const float highest = std::ranges::max(scores);
    const auto winners = static_cast<float>(std::ranges::count(scores, highest));
    for (std::uint64_t at = 0; at < scores.size() * width; ++at) {
      if (scores[at / width] == highest) o[query * width + at % width] += v[at] / winners;
    }
  }
  return {{{"q", stored_as(p.type_q(), q)},
           {"k", stored_as(p.type_k(), k)},
           {"v", stored_as(p.type_v(), v)}},
          p.dtype_o,
          std::move(o)};
}

constexpr KnownAnswers answers{arithmetic_of, questions, solve};

}  // namespace
}  // namespace trust

namespace {

constexpr std::array<std::string_view, 10> cache_types{"f32",  "f16",  "bf16", "q4_0",   "q4_1",
                                                       "q5_0", "q5_1", "q8_0", "iq4_nl", "mxfp4"};

}  // namespace

OperationInfo describe_operation(const AttentionProblem& blank) {
  using namespace fields;
  using P = AttentionProblem;
  return {
      .name = "attention",
      .summary = "Run, verify and time O = softmax(scale Q K^T + mask) V",
      .example =
          "--heads 8 --kv-heads 2 --queries 1,64 --keys 1024 --head-dim 64 --causal --dtype f16",
      .blank = blank,
      .fields =
          {
              field("heads", &P::heads, "Heads of Q and O", required_size),
              field("kv_heads", &P::kv_heads, "Heads of K and V, a divisor; 0 is heads",
                    derived_value),
              field("queries", &P::queries, "Positions of Q and O", required_size),
              field("keys", &P::keys, "Positions of K and V", required_size),
              field("head_dim", &P::head_dim, "Elements of a head of Q and K, up to 576",
                    required_size),
              field("value_dim", &P::value_dim, "The same of V and O; 0 is head_dim",
                    derived_value),
              field("batch", &P::batch, "Number of sequences", optional_size),
              type_field("dtype", &P::dtype, "Type of Q, K and V", dtype_names),
              type_field("dtype_q", &P::dtype_q, "Type of Q alone", dtype_names, own_type),
              type_field("dtype_k", &P::dtype_k, "Type of K alone", cache_types, own_type),
              type_field("dtype_v", &P::dtype_v, "Type of V alone", cache_types, own_type),
              type_field("dtype_o", &P::dtype_o, "Type of O", dtype_names),
              narrow_to_field<P>(),
              accumulate_field<P>(),
              field("scale", &P::scale, "Factor of the scores; 1 / sqrt(head_dim) if absent",
                    derived_value),
              field("causal", &P::causal, "Query i sees no key after i + keys - queries"),
              field("window", &P::window,
                    "A query sees only so many keys, up to its own; 0 is all"),
              field("mask", &P::mask,
                    "Add a (queries, keys) tensor to the scores; -Inf hides a key"),
              type_field("dtype_mask", &P::dtype_mask, "Type of the mask", dtype_names),
              field("softcap", &P::softcap, "A score x becomes c tanh(x / c); 0 is no cap"),
              field("alibi", &P::alibi,
                    "ALiBi's max_bias: the mask is multiplied by each head's slope"),
              field("sinks", &P::sinks, "One more score for each head, which has no value"),
              field("layout", &P::layout, "Axes: batch, head, position (s) and element (d)", {},
                    attention_layout_names),
              field("capacity", &P::capacity, "Positions that K and V have room for; 0 is keys",
                    derived_value),
          },
      .inputs = {"q", "k", "v", "mask", "sinks"},
      .variants = attention_variants,
      .table = [] { return planning::attention_table().variants(); },
      .known_answers = &trust::answers,
  };
}

}  // namespace onegpu
