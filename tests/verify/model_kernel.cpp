#include "verify/model_kernel.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <map>

#include "ops/contraction.hpp"
#include "ops/random.hpp"

namespace onegpu::app::test {
namespace {

float rounded_to(DType type, float value) { return decode(type, encode(type, value)); }

float narrowed(Narrowing narrowing, float value) {
  if (narrowing == Narrowing::none) return value;
  if (narrowing == Narrowing::tf32) {
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(value) & 0xffffe000);
  }
  return rounded_to(permits_f16(narrowing) ? DType::f16 : DType::bf16, value);
}

void narrow_factors(const Formula& f, std::vector<float>& left, std::vector<float>& right) {
  for (float& x : left) x = narrowed(f.narrow_to, x);
  for (float& x : right) {
    x = is_block(f.right.type) ? rounded_to(f.left.type, x) : narrowed(f.narrow_to, x);
  }
}

/// The terms of `right` are `step` apart.
double dot(const Formula& f, DType sum_type, const float* left, const float* right,
           std::uint64_t step, const std::vector<std::uint64_t>& terms) {
  double whole = 0;
  float sum = 0;
  for (const std::uint64_t k : terms) {
    whole += double{left[k]} * right[k * step];
    const float product = left[k] * right[k * step];
    sum = sum_type == DType::f32 ? sum + product
                                 : rounded_to(sum_type, sum + rounded_to(sum_type, product));
  }
  return f.has_integer_inputs() ? whole : sum;
}

}  // namespace

void ModelKernel::renew_output() {
  const Tensor tensor = operation_->output();
  if (inputs_->contains(tensor.name)) {
    output = inputs_->at(tensor.name).clone();
    return;
  }
  output.emplace(tensor.element, tensor.shape);
  for (std::uint64_t i = 0; i < output->size(); ++i) output->set_bits(i, poison(tensor.element));
}

void ModelKernel::compute() {
  const auto& operation = dynamic_cast<const Contraction&>(*operation_);
  Formula f = operation.formula();
  misread(f);
  const Extent whole = f.extent;
  const std::string name = operation.output().name;
  std::vector<float> left(whole.rows * f.depth);
  std::vector<float> right(f.depth * whole.columns);
  std::map<Phase, std::vector<std::uint64_t>> terms;
  for (std::uint64_t k = 0; k < f.depth; ++k) terms[operation.phase_of_term(k)].push_back(k);
  for (std::uint64_t n = 0; n < whole.size(); ++n) {
    const Block at{n / whole.columns / whole.rows, n / whole.columns % whole.rows,
                   n % whole.columns, 1, 1};
    const std::uint64_t i = whole.index(at);
    if (at.row == 0 && at.column == 0 && f.alpha != 0) {
      operation.read_left(*inputs_, {at.plane, 0, 0, whole.rows, f.depth}, left.data());
      operation.read_right(*inputs_, {at.plane, 0, 0, f.depth, whole.columns}, right.data());
      for (std::size_t j = 0; j < left.size(); ++j) left[j] = left_term(f, j % f.depth, left[j]);
      std::ranges::transform(right, right.begin(), right_element);
      if (takes_permissions) narrow_factors(f, left, right);
    }
    const double sum =
        dot(f, takes_permissions ? f.accumulate : DType::f32, &left[at.row * f.depth],
            &right[at.column], whole.columns, terms[operation.phase_of_column(at.column)]);
    if (f.output == DType::s32) {
      output->set_bits(i, static_cast<std::uint32_t>(static_cast<std::int32_t>(sum)));
      continue;
    }
    float value = finished_sum(static_cast<float>(sum));
    if (f.scales && f.alpha != 0) {
      value = value * inputs_->at("scale_a").get(at.row) * inputs_->at("scale_b").get(at.column);
    }
    value *= f.alpha;
    for (const Addend& addend : f.addends) {
      float added = output->get(i);
      if (addend.tensor != name) addend.read(*inputs_, whole, at, 0, &added);
      value += addend.scale * added;
    }
    output->set(i, activation(f.activation, value));
  }
}

Array ModelKernel::run(const Operation& operation, const Arrays& inputs) {
  operation_ = &operation;
  inputs_ = &inputs;
  std::ranges::fill(scratch, std::numeric_limits<float>::quiet_NaN());
  renew_output();
  call();
  return output->clone();
}

std::optional<Array> ModelKernel::rerun(const Array& earlier) {
  renew_output();
  call();
  return output_unless(earlier);
}

void ModelKernel::call() {
  behaviour(*this, [this] { compute(); });
}

std::optional<Array> ModelKernel::output_unless(const Array& earlier) {
  if (same_bits(*output, earlier)) return {};
  return output->clone();
}

void ModelKernel::plant(std::span<const Planted> values) {
  for (const Planted& value : values) output->set_bits(value.index, value.bits);
}

void ModelKernel::replace_inputs(const Arrays& inputs) {
  inputs_ = &inputs;
  renew_output();
}

void ModelKernel::spoil_scratch(Spoiling /*how*/, std::uint64_t key) {
  if (scratch.size() > 1) scratch[1 + random_bits(key, 0) % (scratch.size() - 1)] = 1e30F;
}

Examination examined(const Case& the_case, ModelKernel& kernel, int timed_calls) {
  return examine_and_time(*operation_of(the_case.problem), the_case, kernel, [&] {
    for (int call = 0; call < timed_calls; ++call) kernel.call();
  });
}

}  // namespace onegpu::app::test
