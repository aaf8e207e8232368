// The dispatch of a convolution in which each filter sees one channel.
#pragma once

#include "onegpu/conv.hpp"
#include "ops/draft.hpp"
#include "ops/product.hpp"
#include "ops/variant.hpp"

namespace onegpu::ops {

void add_depthwise(Draft& draft, Product product, const ConvProblem& p, const Variant& variant);

}  // namespace onegpu::ops
