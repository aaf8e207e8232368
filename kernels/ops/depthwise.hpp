// The dispatch of a convolution in which each filter sees one channel.
#pragma once

#include <string_view>

#include "onegpu/conv.hpp"
#include "ops/draft.hpp"
#include "ops/product.hpp"
#include "ops/variant.hpp"

namespace onegpu::ops {

bool is_depthwise(const Variant& variant);

/// Why that depthwise variant cannot take this geometry; empty if it can.
std::string_view depthwise_obstacle(const ConvProblem& p, const Variant& variant);

void add_depthwise(Draft& draft, Product product, const ConvProblem& p, const Variant& variant);

}  // namespace onegpu::ops
