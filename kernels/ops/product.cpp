#include "ops/product.hpp"

#include <bit>
#include <utility>

#include "core/arithmetic.hpp"
#include "ops/draft.hpp"

namespace onegpu::ops {

Matrix Matrix::stored(Address address, std::uint64_t ld, std::uint64_t stride, std::uint32_t layout,
                      std::uint64_t length, DType type, std::uint64_t unit_bytes) {
  const std::uint64_t bits = address.offset | (ld | stride | length) * size_of(type);
  return {address, ld, stride, layout, bits % unit_bytes == 0};
}

void Product::set_activation(const Activation& activation) {
  constants.ACTIVATION = static_cast<std::uint32_t>(activation.kind);
  constants.ACTIVATION_FIRST = std::bit_cast<std::uint32_t>(activation.first);
  constants.ACTIVATION_SECOND = std::bit_cast<std::uint32_t>(activation.second);
}

Product Product::into_partial_sums() const {
  Product raw = *this;
  raw.output = DType::f32;
  raw.out = {partial_sums, round_up(n, 4), m * round_up(n, 4), ALONG_K, true};
  raw.alpha = 1;
  raw.beta = 0;
  raw.set_activation({});
  Constants& c = raw.constants;
  c.BIAS = c.RESIDUAL = c.SPLIT_ROLE = c.IMAGE_STRIDE = 0;
  return raw;
}

std::uint64_t Product::partial_sums_bytes(std::uint64_t layers) const {
  return layers * m * round_up(n, 4) * sizeof(float);
}

Dispatch Product::dispatch(std::string shader, std::uint64_t workgroups) const {
  Constants all = constants;
  all.INPUT_TYPE = static_cast<std::uint32_t>(input);
  all.OUTPUT_TYPE = static_cast<std::uint32_t>(output);
  all.A_LAYOUT = a.layout;
  all.B_LAYOUT = b.layout;
  all.A_ALIGNED = a.aligned ? 1 : 0;
  all.B_ALIGNED = b.aligned ? 1 : 0;
  all.OUTPUT_ALIGNED = out.aligned ? 1 : 0;
  all.READS_C = beta != 0 ? 1 : 0;
  return {.kernel = {std::move(shader), all.values()},
          .addresses = {a.address, b.address, out.address, bias, residual, partial_sums, ranges_a,
                        ranges_b},
          .words = {word("m", m), word("n", n), word("k", k_begin), word("k", k),
                    word("k", slice_length != 0 ? slice_length : k), word("k", slices),
                    word("lda", a.ld), word("ldb", b.ld), word("ldc", out.ld),
                    word("stride_a", a.stride), word("stride_b", b.stride),
                    word("stride_c", out.stride), std::bit_cast<std::uint32_t>(alpha),
                    std::bit_cast<std::uint32_t>(beta)},
          .workgroups = word("the number of workgroups", workgroups)};
}

}  // namespace onegpu::ops
