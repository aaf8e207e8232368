// The files of chips/: what a real driver reported of a chip. `scripts/drivers --record` writes
// them.
#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>

#include "onegpu/capabilities.hpp"

namespace onegpu {

inline void to_json(nlohmann::json& json, DType type) { json = name(type); }

inline void from_json(const nlohmann::json& json, DType& type) {
  type = static_cast<DType>(std::ranges::find(type_names, json.get<std::string>()) -
                            type_names.begin());
}

struct Chip {
  std::string name, driver;
  Capabilities capabilities;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MatrixShape, input, m, n, k)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Capabilities, max_workgroup_invocations, max_workgroup_count,
                                   max_shared_bytes, max_buffer_bytes, subgroup_size, compute_units,
                                   max_loop_steps, subgroup_arithmetic, storage_16bit, exact_f16,
                                   round_to_nearest, preserve_inf_nan, preserve_subnormals,
                                   matrix_shapes, storage_8bit, integer_dot, half_arithmetic,
                                   is_cpu)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Chip, name, driver, capabilities)

}  // namespace onegpu
