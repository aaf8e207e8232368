// Products of routed experts. Their output is one matrix, with a row for each entry of `ids`.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "model/text.hpp"
#include "ops/gemm/gemm.hpp"
#include "ops/gemm/routing.hpp"
#include "ops/gemm/routing_mistakes.hpp"
#include "ops/random.hpp"
#include "ops/shader_parameters.hpp"
#include "ops/simpler.hpp"

namespace onegpu::app {
namespace {

/// The rounds of Pass::routing are the values of Routing, and then this one.
constexpr std::uint64_t repeating_round = routing_names.size();

/// The pass whose data and tolerance serve.
Pass without_routing(Pass pass) { return pass == Pass::routing ? Pass::integers : pass; }

class RoutedGemm final : public Gemm {
 public:
  using Gemm::Gemm;

  [[nodiscard]] std::vector<Tensor> inputs() const override {
    const GemmProblem& p = resolved();
    std::vector<Tensor> tensors = Gemm::inputs();
    for (Tensor& tensor : tensors) {
      Shape& shape = tensor.shape;
      if (tensor.name == "b") shape = {*p.experts, tensor.layout.rows, tensor.layout.columns};
      if (tensor.name == "bias" || tensor.name == "scale_b") shape = {*p.experts, p.n};
      if (tensor.name == "a" && p.a_per_expert) shape = {p.m, p.experts_used, p.k};
      if (tensor.name == "scale_a" && p.a_per_expert) shape = {p.m, p.experts_used};
    }
    tensors.push_back({"ids", DType::s32, {p.m, p.experts_used}, Layout::dense(p.rows_of_c(), 0)});
    return tensors;
  }

  [[nodiscard]] Tensor output() const override {
    Tensor c = Gemm::output();
    c.shape = {resolved().m, resolved().experts_used, resolved().n};
    c.axes = {"tokens", "slots", "columns"};
    return c;
  }

  /// Only the experts that get a row are read.
  [[nodiscard]] double bytes() const override {
    const GemmProblem& p = resolved();
    const double idle_share =
        1 - static_cast<double>(experts_hit(p)) / static_cast<double>(*p.experts);
    double total = Gemm::bytes();
    for (const Tensor& input : inputs()) {
      const bool is_experts = input.name == "b" || input.name == "bias" || input.name == "scale_b";
      if (is_experts && input.read) total -= idle_share * input.bytes();
    }
    return total;
  }

  void read_left(const Arrays& inputs, const Block& block, float* out) const override {
    for (std::uint64_t i = 0; i < block.rows; ++i) {
      const std::uint64_t row = (block.row + i) / formula().rows_a_left_row;
      Gemm::read_left(inputs, {0, row, block.column, 1, block.columns}, out + i * block.columns);
    }
  }

  [[nodiscard]] Array load(const Tensor& tensor, const std::string& path) const override {
    Array array = Gemm::load(tensor, path);
    const GemmProblem& p = resolved();
    for (std::uint64_t i = 0; tensor.name == "ids" && i < array.size(); ++i) {
      if (array.bits(i) < *p.experts) continue;
      throw InputError(fmt::format("{}: ids[{}, {}] is {:.0f}, but the experts count from 0 to {}",
                                   path, i / p.experts_used, i % p.experts_used, array.exact(i),
                                   *p.experts - 1));
    }
    return array;
  }

  [[nodiscard]] std::vector<PassRun> extra_passes(Mode mode) const override {
    const GemmProblem& p = resolved();
    std::vector<PassRun> routings;
    // All routings of one token are alike.
    for (std::uint64_t round = 0; round <= repeating_round && p.m > 1; ++round) {
      const bool is_own = round == static_cast<std::uint64_t>(p.routing);
      if (round == repeating_round ? p.experts_used > 1 : !is_own) {
        routings.emplace_back(Pass::routing, round);
      }
    }
    std::vector<PassRun> runs = Gemm::extra_passes(mode);
    runs.insert(runs.begin() + 1, routings.begin(), routings.end());
    return runs;
  }

  [[nodiscard]] std::optional<Array> own_data(const Tensor& tensor, PassRun run,
                                              std::uint64_t seed) const override {
    if (tensor.name != "ids") return {};
    const GemmProblem& p = resolved();
    const std::uint64_t key = random_bits(random_key(seed, name(run.pass)), run.round);
    if (run.pass != Pass::routing) return generate_ids(p, p.routing, key);
    if (run.round != repeating_round) return generate_ids(p, static_cast<Routing>(run.round), key);
    Array ids = generate_ids(p, Routing::uniform, key);
    repeat_experts(p, ids);
    return ids;
  }

  void shape_data(PassRun run, Arrays& inputs) const override {
    Gemm::shape_data({without_routing(run.pass), run.round}, inputs);
  }

  [[nodiscard]] Tolerance tolerance(Pass pass) const override {
    return Gemm::tolerance(without_routing(pass));
  }

  /// From the block's first row, since the others have other weights.
  [[nodiscard]] std::vector<Mistake> guessed_mistakes(
      const Arrays& inputs, const Block& block, std::span<const double> shortfalls) const override {
    const std::uint64_t expert = formula().right_plane(inputs, 0, block.row);
    return Gemm::guessed_mistakes(inputs, {expert, block.row, block.column, 1, block.columns},
                                  shortfalls.first(block.columns));
  }

  [[nodiscard]] std::optional<Mistake> evident_mistake(const Arrays& inputs, const Array& output,
                                                       Reference& reference,
                                                       Tolerance tolerance) const override {
    return routing_mistake(*this, resolved(), inputs, output, reference, tolerance);
  }

  [[nodiscard]] std::vector<Problem> simpler_problems() const override {
    Simpler simpler(std::get<GemmProblem>(problem()));
    simpler.reset(&GemmProblem::a_per_expert, &GemmProblem::routing);
    simpler.reduce({&GemmProblem::experts_used});
    simpler.add([](GemmProblem& p) { p.experts = std::max(p.experts_used, *p.experts / 2); });
    std::vector<Problem> problems = Gemm::simpler_problems();
    problems.insert(problems.end(), simpler.problems().begin(), simpler.problems().end());
    return problems;
  }

  [[nodiscard]] std::vector<std::string> shader_bindings() const override {
    std::vector<std::string> names = Gemm::shader_bindings();
    names.emplace_back("ids");
    return names;
  }

  [[nodiscard]] std::vector<std::uint32_t> shader_parameters() const override {
    const GemmProblem& p = resolved();
    std::vector<std::uint32_t> words = Gemm::shader_parameters();
    for (const std::uint32_t word : parameter_words(*p.experts, p.experts_used, p.a_per_expert)) {
      words.push_back(word);
    }
    return words;
  }

 private:
  [[nodiscard]] std::vector<Mistake> layout_mistakes() const override {
    std::vector<Mistake> known = Gemm::layout_mistakes();
    const GemmProblem& p = resolved();
    if (p.bias) {
      const auto keep_first_row = [n = p.n](Arrays& inputs) {
        Array& bias = inputs.at("bias");
        for (std::uint64_t i = n; i < bias.size(); ++i) bias.set_bits(i, bias.bits(i % n));
      };
      known.push_back({"shared-bias", "every expert has the bias of the first", keep_first_row});
    }
    return known;
  }
};

}  // namespace

std::unique_ptr<Operation> make_routed_gemm(const GemmProblem& problem) {
  return std::make_unique<RoutedGemm>(problem, resolve(problem));
}

}  // namespace onegpu::app
