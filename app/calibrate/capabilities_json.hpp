// A device's capabilities as JSON, so that its plans can be made where the device is not.
#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>

#include "onegpu/capabilities.hpp"
#include "onegpu/error.hpp"

namespace onegpu {

inline void to_json(nlohmann::json& json, DType type) { json = name(type); }

inline void from_json(const nlohmann::json& json, DType& type) {
  const auto* const found = std::ranges::find(type_names, json.get<std::string>());
  if (found == type_names.end()) throw InvalidArgument("input", json.dump() + " is not a type");
  type = static_cast<DType>(found - type_names.begin());
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MatrixShape, input, m, n, k)
// A file of an earlier release lacks the newer members.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(
    Capabilities, max_workgroup_invocations, max_workgroup_count, max_shared_bytes,
    max_buffer_bytes, subgroup_size, compute_units, max_loop_steps, subgroup_arithmetic,
    storage_16bit, exact_f16, round_to_nearest, preserve_inf_nan, preserve_subnormals,
    matrix_shapes, storage_8bit, integer_dot, is_cpu, max_workgroup_subgroups, hopper_ptx)

}  // namespace onegpu
