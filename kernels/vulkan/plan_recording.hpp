// Records a plan from device addresses. It submits nothing and allocates no device memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "onegpu/plan.hpp"
#include "vulkan/encoder.hpp"
#include "vulkan/regions.hpp"

namespace onegpu::vk {

/// Throws InvalidArgument.
void require_operand_count(const Plan& plan, std::size_t count);

/// Whether `dispatches`, which are the plan's run or its preparation, touch that operand.
bool uses_operand(const Plan& plan, std::span<const Dispatch> dispatches, std::uint32_t operand);

/// These two take a pipeline for each dispatch, and the operands in the plan's order. If the places
/// do not suit the plan, they throw InvalidArgument and have recorded nothing.
void record_run(Encoder& encoder, const Plan& plan, std::span<const Pipeline> pipelines,
                std::span<const Place> operands, const Place& scratch);
void record_preparation(Encoder& encoder, const Plan& plan, std::span<const Pipeline> pipelines,
                        std::span<const Place> operands);

}  // namespace onegpu::vk
