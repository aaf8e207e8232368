// Attention, as the verifier sees it.
#include "onegpu/attention.hpp"

#include <algorithm>
#include <utility>

#include "arrays/npy.hpp"
#include "ops/attention/masks.hpp"
#include "ops/attention/mistakes.hpp"
#include "ops/attention/passes.hpp"
#include "ops/attention/reference.hpp"
#include "ops/attention/signs.hpp"
#include "ops/operation.hpp"
#include "ops/shader_parameters.hpp"
#include "ops/simpler.hpp"

namespace onegpu::app {
namespace attention {
namespace {

/// Weighing one key for one query takes about as long as this many multiply-adds.
constexpr double pair_overhead = 256;
/// With fewer queries to a KV head than this, the time goes into reading K and V.
constexpr double queries_to_hide_reading = 16;

/// The pairs of a query and a key that the causal rule and the window leave, in one head.
double pairs_in_reach(const AttentionProblem& p) {
  const auto keys = static_cast<double>(p.keys);
  const auto queries = static_cast<double>(p.queries);
  if (!p.causal) return keys * queries;
  const double window = p.window == 0 ? keys : static_cast<double>(p.window);
  const auto of_first_positions = [window](double count) {
    const double growing = std::min(count, window);
    return growing * (growing + 1) / 2 + (count - growing) * window;
  };
  return of_first_positions(keys) - of_first_positions(std::max(0.0, keys - queries));
}

/// A cache of `keys` positions, in one that has room for more.
Array with_room(const Array& live, const Rows& from, const Rows& to) {
  Array cache(live.element(), to.tensor().shape);
  const std::size_t row_bytes = live.bytes().size() / from.count();
  for (std::uint64_t row = 0; row < from.count(); ++row) {
    std::ranges::copy(live.bytes().subspan(row * row_bytes, row_bytes),
                      &cache.bytes()[to.number_of(from.place_of(row)) * row_bytes]);
  }
  return cache;
}

class Attention final : public Operation {
 public:
  explicit Attention(const AttentionProblem& given) : given_(given), p_(resolve(given)) {}

  [[nodiscard]] Problem problem() const override { return given_; }

  [[nodiscard]] std::vector<Tensor> inputs() const override {
    std::vector<Tensor> tensors{q_rows(p_).tensor(), k_rows(p_).tensor(), v_rows(p_).tensor()};
    tensors[1].movable = tensors[2].movable = p_.capacity == p_.keys;
    if (p_.mask) tensors.push_back(mask_tensor(p_));
    if (p_.sinks) tensors.push_back({"sinks", DType::f32, {p_.heads}, Layout::dense(p_.heads, 0)});
    return tensors;
  }
  [[nodiscard]] Tensor output() const override { return o_rows(p_).tensor(); }

  [[nodiscard]] double flops() const override {
    return 2 * pairs_in_reach(p_) * static_cast<double>(p_.batch * p_.heads) *
           static_cast<double>(p_.head_dim + p_.value_dim);
  }

  /// Of K and V, only the keys that some query reaches.
  [[nodiscard]] double bytes() const override {
    const auto reached = static_cast<double>(p_.keys - keys_in_reach(p_, 0).begin);
    const double cache = k_rows(p_).tensor().bytes() + v_rows(p_).tensor().bytes();
    return Computation::bytes() - cache + cache / static_cast<double>(p_.capacity) * reached;
  }

  [[nodiscard]] Extent extent() const override { return extent_of(p_); }
  [[nodiscard]] std::unique_ptr<Reference> reference(const Arrays& inputs) const override {
    return make_reference(p_, inputs);
  }
  [[nodiscard]] double reference_cost() const override {
    const std::uint64_t group = p_.heads / p_.kv_heads;
    const auto sharing = static_cast<double>(group * p_.queries);
    const double keys = pairs_in_reach(p_) / static_cast<double>(p_.queries);
    const double products = 2 * static_cast<double>(p_.head_dim + p_.value_dim) *
                            std::max(1.0, queries_to_hide_reading / sharing);
    return 128 + keys * (products + pair_overhead) / static_cast<double>(p_.value_dim);
  }

  [[nodiscard]] std::vector<PassRun> extra_passes(Mode mode) const override {
    return passes_of(p_, mode);
  }
  [[nodiscard]] std::optional<Array> own_data(const Tensor& tensor, PassRun run,
                                              std::uint64_t seed) const override {
    return pass_data(p_, tensor, run, seed);
  }
  void shape_data(PassRun /*run*/, Arrays& inputs) const override {
    for (const Rows& rows : {k_rows(p_), v_rows(p_)})
      poison_beyond(p_.keys, rows, inputs.at(rows.name));
  }
  [[nodiscard]] std::unique_ptr<Operation> plain() const override { return make_operation(given_); }

  /// A file of K or V may hold just the keys, without the room for more.
  [[nodiscard]] Array load(const Tensor& tensor, const std::string& path) const override {
    if (tensor.name != "k" && tensor.name != "v") return TensorFiles::load(tensor, path);
    const Rows rows = tensor.name == "k" ? k_rows(p_) : v_rows(p_);
    Rows live = rows;
    live.positions = p_.keys;
    if (element_count(npy_shape(path)) == tensor.layout.size())
      return TensorFiles::load(tensor, path);
    return with_room(TensorFiles::load(live.tensor(), path), live, rows);
  }

  [[nodiscard]] std::optional<Mistake> recognize(const Symptom& symptom) const override {
    return attention::recognize(WrongRows(p_, symptom));
  }
  /// All are recognized.
  [[nodiscard]] std::vector<Mistake> mistakes() const override { return {}; }
  [[nodiscard]] std::vector<Mistake> subtle_mistakes() const override {
    const auto drop_a_key = [p = p_](Arrays& inputs) {
      const Rows rows = v_rows(p);
      // One in the reach of every query, as far as there is one.
      const std::uint64_t dropped = keys_in_reach(p, p.queries - 1).begin;
      for (std::uint64_t row = 0; row < rows.count(); ++row) {
        if (rows.place_of(row).position == dropped) write_row(rows, row, {}, inputs.at("v"));
      }
    };
    return {{"dropped-key", "a dropped key", drop_a_key}};
  }

  [[nodiscard]] std::vector<Problem> simpler_problems() const override {
    using P = AttentionProblem;
    Simpler simpler(given_);
    simpler.reset(&P::capacity, &P::sinks, &P::alibi, &P::softcap, &P::dtype_mask, &P::mask,
                  &P::window, &P::causal, &P::scale, &P::layout, &P::value_dim, &P::kv_heads);
    simpler.add([&](P& p) {
      p.heads /= p_.kv_heads;
      p.kv_heads = std::min<std::uint64_t>(p.kv_heads, 1);
    });
    simpler.reduce({&P::batch, &P::heads, &P::keys, &P::queries, &P::head_dim});
    return simpler.problems();
  }

  [[nodiscard]] Extent shader_grid() const override {
    return {p_.batch * p_.heads, p_.queries, p_.value_dim};
  }
  [[nodiscard]] std::vector<std::string> shader_bindings() const override {
    return {"q", "k", "v", "o", "mask", "sinks"};
  }
  [[nodiscard]] std::vector<std::uint32_t> shader_parameters() const override {
    return parameter_words(p_.batch, p_.heads, p_.kv_heads, p_.queries, p_.keys, p_.capacity,
                           p_.head_dim, p_.value_dim, p_.layout, p_.scale.value(), p_.causal,
                           std::min(p_.window, p_.keys), p_.mask, p_.sinks, p_.softcap, p_.alibi);
  }

 private:
  AttentionProblem given_, p_;
};

}  // namespace
}  // namespace attention

std::unique_ptr<Operation> make_operation(const AttentionProblem& problem) {
  return std::make_unique<attention::Attention>(problem);
}

}  // namespace onegpu::app
