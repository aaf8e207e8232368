#include "ops/gemm/gemm.hpp"

#include <algorithm>
#include <utility>

#include "onegpu/detail/rounding.hpp"
#include "ops/shader_parameters.hpp"
#include "ops/simpler.hpp"

namespace onegpu::app {
namespace {

Factor factor_of(std::string tensor, DType type, std::uint64_t lines, std::uint64_t depth,
                 bool term_by_term) {
  std::vector<FactorAxis> axes{{.size = lines, .lines = 1}, {.size = depth, .terms = 1}};
  if (term_by_term) std::swap(axes[0], axes[1]);
  return {std::move(tensor), type, std::move(axes)};
}

Formula formula_of(const GemmProblem& p) {
  Formula formula{.extent = {p.batch, p.rows_of_c(), p.n},
                  .depth = p.k,
                  .left = factor_of("a", p.type_a(), p.rows_of_a(), p.k, p.trans_a),
                  .right = factor_of("b", p.type_b(), p.n, p.k, !p.trans_b),
                  .output = p.dtype_c,
                  .narrow_to = p.narrow_to,
                  .accumulate = p.accumulate,
                  .scales = p.scales,
                  .alpha = p.alpha,
                  .activation = p.activation,
                  .routed = p.experts.has_value(),
                  .rows_a_left_row = p.rows_of_c() / p.rows_of_a()};
  if (p.beta != 0) formula.addends.push_back({"c", Addend::Per::element, p.beta});
  if (p.bias) {
    formula.addends.push_back(
        {"bias", p.experts ? Addend::Per::column_of_expert : Addend::Per::column});
  }
  return formula;
}

bool overlaps(const Matrices& matrices) { return matrices.tensor(true).layout.planes_interleave(); }

}  // namespace

Gemm::Gemm(const GemmProblem& given, const GemmProblem& p)
    : Contraction(formula_of(p)),
      given_(given),
      p_(p),
      a_{"a",        p.type_a(), p.rows_of_a(),         p.k, p.trans_a, p.batch,
         p.offset_a, p.lda,      p.stride_a.value_or(0)},
      b_{"b",        p.type_b(), p.k,
         p.n,        p.trans_b,  p.experts.value_or(p.batch),
         p.offset_b, p.ldb,      p.stride_b.value_or(0)},
      c_{"c",        p.dtype_c, p.rows_of_c(),         p.n, false, p.batch,
         p.offset_c, p.ldc,     p.stride_c.value_or(0)} {}

std::vector<Tensor> Gemm::inputs() const {
  const bool multiplies = p_.alpha != 0;
  std::vector<Tensor> tensors{a_.tensor(multiplies), b_.tensor(multiplies), output()};
  const std::uint64_t columns = p_.experts.value_or(1) * p_.n;
  if (p_.bias) {
    tensors.push_back({"bias", p_.dtype_c, {columns}, Layout::dense(columns, p_.offset_bias)});
  }
  if (!p_.scales) return tensors;
  for (const auto& [name, size] : {std::pair{"scale_a", a_.rows}, {"scale_b", columns}}) {
    tensors.push_back({.name = name,
                       .shape = {size},
                       .layout = Layout::dense(size, 0),
                       .read = multiplies,
                       .fill_scale = 0x1p-7F});
  }
  return tensors;
}

Tensor Gemm::output() const { return c_.tensor(p_.beta != 0); }

void Gemm::read_left(const Arrays& inputs, const Block& block, float* out) const {
  a_.read(inputs, block, out);
}

void Gemm::read_right(const Arrays& inputs, const Block& block, float* out) const {
  b_.read(inputs, block, out);
}

std::unique_ptr<Operation> Gemm::plain() const {
  GemmProblem p = given_;
  if (p.alpha != 0) p.alpha = 1;
  if (p.beta != 0) p.beta = 1;
  p.activation = {};
  return make_operation(p);
}

/// Matrices that share elements cannot each keep the zeros that some passes need.
std::vector<PassRun> Gemm::extra_passes(Mode mode) const {
  std::vector<PassRun> runs = Contraction::extra_passes(mode);
  const Matrices& sparse = is_block(b_.type) ? b_ : a_;
  std::erase_if(runs, [&](PassRun run) {
    if (run.pass == Pass::probe || run.pass == Pass::fused_probe) return overlaps(a_);
    return (run.pass == Pass::sparse || run.pass == Pass::fused_sparse) && overlaps(sparse);
  });
  return runs;
}

Tolerance Gemm::tolerance(Pass pass) const {
  if (!keeps_8_bit_data()) return Tolerance::worst_case;
  if (pass != Pass::range) return Contraction::tolerance(pass);
  // No kernel for products mixes neighbouring outputs, as an FFT does.
  return overlaps(a_) ? Tolerance::worst_case : Tolerance::probe;
}

std::vector<Problem> Gemm::simpler_problems() const {
  using P = GemmProblem;
  Simpler simpler(given_);
  simpler.reset(&P::stride_a, &P::stride_b, &P::stride_c, &P::lda, &P::ldb, &P::ldc, &P::offset_a,
                &P::offset_b, &P::offset_c, &P::offset_bias, &P::activation, &P::bias, &P::beta,
                &P::alpha, &P::scales, &P::trans_a, &P::trans_b);
  simpler.reduce({&P::batch, &P::k, &P::m, &P::n});
  return simpler.problems();
}

std::vector<std::string> Gemm::shader_bindings() const {
  if (p_.scales) return {"a", "b", "c", "bias", "scale_a", "scale_b"};
  return {"a", "b", "c", "bias"};
}

std::vector<std::uint32_t> Gemm::shader_parameters() const {
  return parameter_words(p_.m, p_.n, p_.k, p_.batch, p_.trans_a, p_.trans_b, p_.lda, p_.ldb, p_.ldc,
                         p_.offset_a, p_.offset_b, p_.offset_c, a_.stride, b_.stride, c_.stride,
                         p_.alpha, p_.beta, p_.bias, p_.offset_bias, p_.activation.kind,
                         p_.activation.first, p_.activation.second);
}

/// Rows that share elements cannot each be made exact in 8 bits.
bool Gemm::keeps_8_bit_data() const { return p_.narrow_to != Narrowing::q8 || !overlaps(a_); }

bool Gemm::multiplies_signs() const {
  return !is_block(b_.type) && a_.type != DType::u8 && b_.type != DType::u8;
}

std::uint64_t Gemm::cancelling_pairs() const {
  const std::uint64_t most = most_signs_within(p_.dtype_c);
  return multiplies_signs() && p_.k > most ? divide_up(p_.k - most, 2) : 0;
}

bool Gemm::holds_integer_sums() const {
  if (size_of(p_.dtype_c) == 4) return keeps_8_bit_data();
  return multiplies_signs() && p_.narrow_to != Narrowing::q8 &&
         (cancelling_pairs() == 0 || !(overlaps(a_) || overlaps(b_)));
}

void Gemm::cancel_terms(Arrays& inputs) const {
  if (cancelling_pairs() == 0) return;
  mirror_ends(inputs.at("a"), p_.k, formula().left.term_step(), cancelling_pairs(), 1);
  mirror_ends(inputs.at("b"), p_.k, formula().right.term_step(), cancelling_pairs(), -1);
}

std::vector<Mistake> Gemm::layout_mistakes() const {
  std::vector<Mistake> known{
      {.pattern = "output-transposed",
       .explanation = "the output is transposed",
       .put_in_order = [m = c_.rows, n = p_.n](Array& c) { c = transposed(c, n, m); }}};
  if (p_.alpha == 0) return known;
  known.push_back(a_.read_transposed());
  if (!is_block(b_.type)) known.push_back(b_.read_transposed());
  return known;
}

std::unique_ptr<Operation> make_operation(const GemmProblem& problem) {
  if (problem.experts) return make_routed_gemm(problem);
  return std::make_unique<Gemm>(problem, resolve(problem));
}

}  // namespace onegpu::app
