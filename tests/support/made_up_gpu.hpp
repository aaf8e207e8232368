// A large GPU with matrix units, for the tests that plan and do not run.
#pragma once

#include "onegpu/capabilities.hpp"

namespace onegpu {

inline Capabilities made_up_gpu() {
  return {.max_workgroup_invocations = 1024,
          .max_shared_bytes = 48 * 1024,
          .max_buffer_bytes = std::uint64_t{1} << 40,
          .subgroup_size = 32,
          .compute_units = 132,
          .max_loop_steps = 1U << 19,
          .subgroup_arithmetic = true,
          .storage_16bit = true,
          .matrix_shapes = {{DType::f16, 16, 16, 16}}};
}

}  // namespace onegpu
