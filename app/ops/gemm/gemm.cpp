// Matrix products, as the verifier sees them.
#include "onegpu/gemm.hpp"

#include <algorithm>
#include <utility>

#include "onegpu/detail/parallel.hpp"
#include "ops/contraction.hpp"
#include "ops/quantised/block_format.hpp"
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
  Formula formula{.extent = {p.batch, p.m, p.n},
                  .depth = p.k,
                  .left = factor_of("a", p.type_a(), p.m, p.k, p.trans_a),
                  .right = factor_of("b", p.type_b(), p.n, p.k, !p.trans_b),
                  .output = p.dtype_c,
                  .narrow_to = p.narrow_to,
                  .accumulate = p.accumulate,
                  .scales = p.scales,
                  .alpha = p.alpha,
                  .activation = p.activation};
  if (p.beta != 0) formula.addends.push_back({"c", Addend::Per::element, p.beta});
  if (p.bias) formula.addends.push_back({"bias", Addend::Per::column});
  return formula;
}

/// A batch of matrices that are `rows` x `columns` once their transposition is undone.
struct Matrices {
  std::string name;
  DType type;
  std::uint64_t rows, columns;
  bool transposed;
  std::uint64_t batch, offset, ld, stride;

  [[nodiscard]] Tensor tensor(bool read) const {
    const auto stored = [this](std::uint64_t count) {
      return is_block(type) ? bytes_of(type, count) : count;
    };
    const Extent extent{stride == 0 ? 1 : batch, transposed ? columns : rows,
                        stored(transposed ? rows : columns)};
    Tensor tensor{name,
                  type,
                  {extent.rows, extent.columns},
                  {extent, stored(offset), stored(ld), stored(stride)},
                  read};
    if (extent.planes > 1) tensor.shape.insert(tensor.shape.begin(), extent.planes);
    if (is_block(type)) {
      tensor.element = DType::u8;
      tensor.blocks = type;
    }
    return tensor;
  }

  void read(const Arrays& inputs, const Block& block, float* out) const {
    const Array& array = inputs.at(name);
    const std::uint64_t start = stride == 0 ? 0 : block.plane * rows * columns;
    for (std::uint64_t j = 0; transposed && j < block.columns; ++j) {
      const std::uint64_t first = start + (block.column + j) * rows + block.row;
      if (is_block(type)) {
        read_weights(array, type, first, block.rows, out + j, block.columns);
      } else {
        array.read(first, 1, block.rows, out + j, block.columns);
      }
    }
    for (std::uint64_t i = 0; !transposed && i < block.rows; ++i) {
      array.read(start + (block.row + i) * columns + block.column, 1, block.columns,
                 out + i * block.columns);
    }
  }

  [[nodiscard]] Mistake read_transposed() const {
    return {name + "-transposed", name + " was read as if it were stored the other way round",
            [*this](Arrays& inputs) {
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
        a_{"a",        p.type_a(), p.m,
           p.k,        p.trans_a,  p.batch,
           p.offset_a, p.lda,      p.stride_a.value_or(0)},
        b_{"b",        p.type_b(), p.k,
           p.n,        p.trans_b,  p.batch,
           p.offset_b, p.ldb,      p.stride_b.value_or(0)},
        c_{"c", p.dtype_c, p.m, p.n, false, p.batch, p.offset_c, p.ldc, p.stride_c.value_or(0)} {}

  [[nodiscard]] Problem problem() const override { return given_; }

  [[nodiscard]] std::vector<Tensor> inputs() const override {
    const bool multiplies = p_.alpha != 0;
    std::vector<Tensor> tensors{a_.tensor(multiplies), b_.tensor(multiplies), output()};
    if (p_.bias) {
      tensors.push_back({"bias", p_.dtype_c, {p_.n}, Layout::dense(p_.n, p_.offset_bias)});
    }
    if (!p_.scales) return tensors;
    for (const auto& [name, size] : {std::pair{"scale_a", p_.m}, {"scale_b", p_.n}}) {
      tensors.push_back({.name = name,
                         .shape = {size},
                         .layout = Layout::dense(size, 0),
                         .read = multiplies,
                         .fill_scale = 0x1p-7F});
    }
    return tensors;
  }

  [[nodiscard]] Tensor output() const override { return c_.tensor(p_.beta != 0); }
  [[nodiscard]] double feedback() const override { return p_.beta; }

  void read_left(const Arrays& inputs, const Block& block, float* out) const override {
    a_.read(inputs, block, out);
  }

  void read_right(const Arrays& inputs, const Block& block, float* out) const override {
    b_.read(inputs, block, out);
  }

  [[nodiscard]] std::unique_ptr<Operation> plain() const override {
    GemmProblem p = given_;
    if (p.alpha != 0) p.alpha = 1;
    if (p.beta != 0) p.beta = 1;
    p.activation = {};
    return make_operation(p);
  }

  /// Matrices that share elements cannot each keep the zeros that some passes need.
  [[nodiscard]] std::vector<PassRun> extra_passes(Mode mode) const override {
    std::vector<PassRun> runs = Contraction::extra_passes(mode);
    const Matrices& sparse = is_block(b_.type) ? b_ : a_;
    std::erase_if(runs, [&](PassRun run) {
      if (run.pass == Pass::probe || run.pass == Pass::fused_probe) return overlaps(a_);
      return (run.pass == Pass::sparse || run.pass == Pass::fused_sparse) && overlaps(sparse);
    });
    return runs;
  }

  [[nodiscard]] Tolerance tolerance(Pass pass) const override {
    if (!keeps_8_bit_data()) return Tolerance::worst_case;
    if (pass != Pass::range) return Contraction::tolerance(pass);
    // No kernel for products mixes neighbouring outputs, as an FFT does.
    return overlaps(a_) ? Tolerance::worst_case : Tolerance::probe;
  }

  [[nodiscard]] std::vector<Problem> simpler_problems() const override {
    using P = GemmProblem;
    Simpler simpler(given_);
    simpler.reset(&P::stride_a, &P::stride_b, &P::stride_c, &P::lda, &P::ldb, &P::ldc, &P::offset_a,
                  &P::offset_b, &P::offset_c, &P::offset_bias, &P::activation, &P::bias, &P::beta,
                  &P::alpha, &P::scales, &P::trans_a, &P::trans_b);
    simpler.reduce({&P::batch, &P::k, &P::m, &P::n});
    return simpler.problems();
  }

  [[nodiscard]] std::vector<std::string> shader_bindings() const override {
    if (p_.scales) return {"a", "b", "c", "bias", "scale_a", "scale_b"};
    return {"a", "b", "c", "bias"};
  }

  [[nodiscard]] std::vector<std::uint32_t> shader_parameters() const override {
    return parameter_words(p_.m, p_.n, p_.k, p_.batch, p_.trans_a, p_.trans_b, p_.lda, p_.ldb,
                           p_.ldc, p_.offset_a, p_.offset_b, p_.offset_c, a_.stride, b_.stride,
                           c_.stride, p_.alpha, p_.beta, p_.bias, p_.offset_bias,
                           p_.activation.kind, p_.activation.first, p_.activation.second);
  }

 private:
  static bool overlaps(const Matrices& matrices) {
    return matrices.tensor(true).layout.planes_interleave();
  }

  /// Rows that share elements cannot each be made exact in 8 bits.
  [[nodiscard]] bool keeps_8_bit_data() const {
    return p_.narrow_to != Narrowing::q8 || !overlaps(a_);
  }

  [[nodiscard]] bool multiplies_signs() const {
    return !is_block(b_.type) && a_.type != DType::u8 && b_.type != DType::u8;
  }

  [[nodiscard]] std::uint64_t cancelling_pairs() const {
    const std::uint64_t most = most_signs_within(p_.dtype_c);
    return multiplies_signs() && p_.k > most ? ceil_div(p_.k - most, 2) : 0;
  }

  [[nodiscard]] bool holds_integer_sums() const override {
    if (size_of(p_.dtype_c) == 4) return keeps_8_bit_data();
    return multiplies_signs() && p_.narrow_to != Narrowing::q8 &&
           (cancelling_pairs() == 0 || !(overlaps(a_) || overlaps(b_)));
  }

  void cancel_terms(Arrays& inputs) const override {
    if (cancelling_pairs() == 0) return;
    mirror_ends(inputs.at("a"), p_.k, formula().left.term_step(), cancelling_pairs(), 1);
    mirror_ends(inputs.at("b"), p_.k, formula().right.term_step(), cancelling_pairs(), -1);
  }

  [[nodiscard]] std::vector<Mistake> layout_mistakes() const override {
    std::vector<Mistake> known{
        {.pattern = "output-transposed",
         .explanation = "the output is transposed",
         .put_in_order = [m = p_.m, n = p_.n](Array& c) { c = transposed(c, n, m); }}};
    if (p_.alpha == 0) return known;
    known.push_back(a_.read_transposed());
    if (!is_block(b_.type)) known.push_back(b_.read_transposed());
    return known;
  }

  GemmProblem given_, p_;
  Matrices a_, b_, c_;
};

}  // namespace

std::unique_ptr<Operation> make_operation(const GemmProblem& problem) {
  return std::make_unique<Gemm>(problem, resolve(problem));
}

}  // namespace onegpu::app
