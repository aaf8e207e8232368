#include "planning/partial_sums.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "onegpu/detail/rounding.hpp"

namespace onegpu::planning {
namespace {

constexpr std::uint32_t threads = 128;

}  // namespace

std::uint64_t partial_sums_bytes(const Product& product, std::uint64_t layers) {
  return layers * product.m() * round_up(product.n(), 4) * sizeof(float);
}

Product into_partial_sums(Draft& draft, Product product, std::uint64_t layers) {
  require_within("the size of the partial sums, in bytes,", partial_sums_bytes(product, 1),
                 max_indexed_bytes);
  const std::uint64_t ld = round_up(product.n(), 4);
  product.c = {.address = draft.allocate(partial_sums_bytes(product, product.batch * layers)),
               .type = product.sum_type(),
               .ld = ld,
               .stride = product.m() * ld,
               .aligned = true};
  product.epilogue = {};
  return product;
}

Pass adding_pass(const Draft& draft, const Product& product, const Address& partial_sums,
                 std::uint64_t slices) {
  const std::uint64_t lanes = std::clamp<std::uint64_t>(std::bit_floor(slices / 4), 1, 32);
  const std::uint64_t quads = threads / lanes;
  const std::uint64_t workgroups = divide_up(product.m() * divide_up(product.n(), 4), quads);
  const ReducePass reduce{.QUADS = quads, .partial_sums = partial_sums, .slices = slices};
  const char* shader = draft.device().storage_16bit ? "output/reduce" : "output/reduce_words";
  Dispatch dispatch = make_dispatch(shader, workgroups * product.batch, draft.execution(threads),
                                    output_constants(product), with_output(reduce, product));
  if (product.c.images) write(*product.c.images, dispatch);
  return {std::move(dispatch), adding_cycles(draft, product, slices)};
}

double adding_cycles(const Draft& draft, const Product& product, std::uint64_t slices) {
  return draft.cost().streaming(
      static_cast<double>(partial_sums_bytes(product, product.batch * (slices + 1))));
}

}  // namespace onegpu::planning
