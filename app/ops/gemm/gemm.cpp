// Matrix products, as the verifier sees them.
#include "onegpu/gemm.hpp"

#include "ops/contraction.hpp"
#include "ops/shader_parameters.hpp"
#include "ops/simpler.hpp"

namespace onegpu::app {
namespace {

Formula formula_of(const GemmProblem& p) {
  Formula formula{{p.batch, p.m, p.n}, p.k, element_of(p.dtype), p.alpha, {}, p.activation};
  if (p.beta != 0) formula.addends.push_back({"c", Addend::Per::element, p.beta});
  if (p.bias) formula.addends.push_back({"bias", Addend::Per::column});
  return formula;
}

/// A batch of matrices that are `rows` x `columns` once their transposition is undone.
struct Matrices {
  std::uint64_t rows, columns;
  bool transposed;
  std::uint64_t batch, offset, ld, stride;

  [[nodiscard]] Tensor tensor(std::string name, Element element, bool read) const {
    const Extent stored{stride == 0 ? 1 : batch, transposed ? columns : rows,
                        transposed ? rows : columns};
    Shape shape{stored.rows, stored.columns};
    if (stored.planes > 1) shape.insert(shape.begin(), stored.planes);
    return {std::move(name), element, shape, {stored, offset, ld, stride}, read};
  }

  void read(const Array& array, const Block& block, float* out) const {
    const std::uint64_t start = stride == 0 ? 0 : block.plane * rows * columns;
    for (std::uint64_t j = 0; transposed && j < block.columns; ++j) {
      array.read(start + (block.column + j) * rows + block.row, 1, block.rows, out + j,
                 block.columns);
    }
    for (std::uint64_t i = 0; !transposed && i < block.rows; ++i) {
      array.read(start + (block.row + i) * columns + block.column, 1, block.columns,
                 out + i * block.columns);
    }
  }

  [[nodiscard]] Mistake read_transposed(const std::string& name) const {
    return {name + "-transposed", name + " was read as if it were stored the other way round",
            [*this, name](Arrays& inputs, Array& /*output*/) {
              Array& array = inputs.at(name);
              array = transposed ? app::transposed(array, rows, columns)
                                 : app::transposed(array, columns, rows);
            }};
  }
};

class Gemm final : public Contraction {
 public:
  Gemm(const GemmProblem& given, const GemmProblem& p)
      : Contraction(formula_of(p)),
        given_(given),
        p_(p),
        a_{p.m, p.k, p.trans_a, p.batch, p.offset_a, p.lda, p.stride_a.value_or(0)},
        b_{p.k, p.n, p.trans_b, p.batch, p.offset_b, p.ldb, p.stride_b.value_or(0)},
        c_{p.m, p.n, false, p.batch, p.offset_c, p.ldc, p.stride_c.value_or(0)} {}

  [[nodiscard]] std::vector<Tensor> inputs() const override {
    std::vector<Tensor> tensors{a_.tensor("a", formula().factors, p_.alpha != 0),
                                b_.tensor("b", formula().factors, p_.alpha != 0), output()};
    if (p_.bias) {
      tensors.push_back({"bias", Element::f32, {p_.n}, Layout::dense(p_.n, p_.offset_bias)});
    }
    return tensors;
  }

  [[nodiscard]] Tensor output() const override {
    return c_.tensor("c", Element::f32, p_.beta != 0);
  }

  [[nodiscard]] Plan plan(const Capabilities& device, const KernelOptions& how) const override {
    return onegpu::plan(given_, device, how);
  }

  void read_left(const Arrays& inputs, const Block& block, float* out) const override {
    a_.read(inputs.at("a"), block, out);
  }

  void read_right(const Arrays& inputs, const Block& block, float* out) const override {
    b_.read(inputs.at("b"), block, out);
  }

  [[nodiscard]] std::unique_ptr<Operation> plain() const override {
    return changed([](GemmProblem& p) {
      if (p.alpha != 0) p.alpha = 1;
      if (p.beta != 0) p.beta = 1;
      p.activation = {};
    });
  }

  [[nodiscard]] std::vector<Pass> extra_passes(Mode mode) const override {
    // Matrices of A that share elements cannot each keep the zeros that the probe needs.
    if (inputs().front().layout.planes_interleave()) return {Pass::integers};
    return Contraction::extra_passes(mode);
  }

  void prepare(Pass pass, Arrays& inputs) const override {
    if (pass == Pass::probe) keep_probe_terms(inputs.at("a"), p_.m, p_.k, p_.trans_a);
  }

  [[nodiscard]] std::vector<Mistake> mistakes() const override {
    std::vector<Mistake> known{
        {"output-transposed", "the output is transposed",
         [m = p_.m, n = p_.n](Arrays& /*inputs*/, Array& c) { c = transposed(c, n, m); }},
        {"bias-missing", "the bias was not added", {}, changed([](auto& p) { p.bias = false; })},
        {"beta-ignored", "beta * c was not added", {}, changed([](auto& p) { p.beta = 0; })},
        {"activation-missing", "the activation was not applied", {}, changed([](auto& p) {
           p.activation = {};
         })}};
    if (p_.alpha == 0) return known;
    known.push_back(
        {"alpha-ignored", "the product was not scaled by alpha", {}, changed([](auto& p) {
           p.alpha = 1;
         })});
    known.push_back(a_.read_transposed("a"));
    known.push_back(b_.read_transposed("b"));
    known.push_back(last_term_dropped("a", p_.m, p_.k, p_.trans_a));
    return known;
  }

  [[nodiscard]] std::vector<Problem> simpler_problems() const override {
    using P = GemmProblem;
    Simpler simpler(given_);
    simpler.reset(&P::stride_a, &P::stride_b, &P::stride_c, &P::lda, &P::ldb, &P::ldc, &P::offset_a,
                  &P::offset_b, &P::offset_c, &P::offset_bias, &P::activation, &P::bias, &P::beta,
                  &P::alpha, &P::trans_a, &P::trans_b);
    simpler.reduce({&P::batch, &P::k, &P::m, &P::n});
    return simpler.problems();
  }

  [[nodiscard]] std::vector<std::string> shader_bindings() const override {
    return {"a", "b", "c", "bias"};
  }

  [[nodiscard]] std::vector<std::uint32_t> shader_parameters() const override {
    return parameter_words(p_.m, p_.n, p_.k, p_.batch, p_.trans_a, p_.trans_b, p_.lda, p_.ldb,
                           p_.ldc, p_.offset_a, p_.offset_b, p_.offset_c, a_.stride, b_.stride,
                           c_.stride, p_.alpha, p_.beta, p_.bias, p_.offset_bias,
                           p_.activation.kind, p_.activation.first, p_.activation.second);
  }

 private:
  [[nodiscard]] bool holds_integer_sums() const override { return true; }

  [[nodiscard]] std::unique_ptr<Operation> changed(
      const std::function<void(GemmProblem&)>& change) const {
    GemmProblem problem = given_;
    change(problem);
    return make_operation(problem);
  }

  GemmProblem given_, p_;
  Matrices a_, b_, c_;
};

}  // namespace

std::unique_ptr<Operation> make_operation(const GemmProblem& problem) {
  return std::make_unique<Gemm>(problem, resolve(problem));
}

}  // namespace onegpu::app
