// Work that keeps one part of a device as busy as it can be. No Vulkan calls.
#pragma once

#include <cstdint>
#include <string>

#include "onegpu/capabilities.hpp"
#include "onegpu/plan.hpp"

namespace onegpu::app {

/// It reads a source of ones and fills a target with one value, which proves the work done.
struct Probe {
  Plan plan;  ///< Its operands are the source and the target.
  DType source_type = DType::f32;
  float expected = 1;
  double work = 0;  ///< Operations, or bytes read and written.
};

struct ProbeSize {
  std::uint32_t workgroups = 1;
  std::uint32_t steps = 1;  ///< Of each workgroup's loop.
};

Probe plain_probe(bool fused, ProbeSize size);
Probe matrix_probe(const MatrixShape& shape, const Capabilities& device, ProbeSize size);
/// Of `bytes`, rounded down to whole workgroups.
Probe copy_probe(std::uint64_t bytes);

}  // namespace onegpu::app
