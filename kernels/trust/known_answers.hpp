// Small problems on small whole numbers, whose answers are exact in every type and order.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "onegpu/conv.hpp"
#include "onegpu/filter.hpp"
#include "onegpu/gemm.hpp"

namespace onegpu::trust {

using Bytes = std::vector<std::byte>;

struct KnownAnswer {
  Plan plan;
  std::map<std::string, Bytes> inputs;  ///< By operand.
  DType output_type = DType::f32;
  std::vector<float> output;
};

/// The type whose known answer stands for `type`: one of the integers, and one of the blocks.
DType representative(DType type);

/// For that variant, with B, the weights or the image in a representative type. Nothing if the
/// variant takes none of the problems.
using AnswerFinder = std::optional<KnownAnswer> (*)(const Capabilities& device,
                                                    const std::string& variant, DType type);
std::optional<KnownAnswer> gemm_answer(const Capabilities& device, const std::string& variant,
                                       DType type);
std::optional<KnownAnswer> conv_answer(const Capabilities& device, const std::string& variant,
                                       DType type);
std::optional<KnownAnswer> filter_answer(const Capabilities& device, const std::string& variant,
                                         DType type);

}  // namespace onegpu::trust
