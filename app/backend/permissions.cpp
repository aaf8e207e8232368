#include "backend/permissions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "model/operation.hpp"
#include "onegpu/error.hpp"
#include "ops/operation.hpp"

namespace onegpu::app {
namespace {

struct Permission {
  std::string field;
  std::string_view value;
};

std::vector<Permission> permissions_for(const Case& the_case, const Verification& failure,
                                        std::optional<DType> returned) {
  std::vector<Permission> permissions;
  if (failure.mismatches == 0) return permissions;
  const Tensor output = operation_of(the_case.problem)->output();
  if (returned && *returned != output.element) {
    // A gradient, such as dx, has the type of its tensor.
    permissions.push_back({std::string("dtype_") + output.name.back(), name(*returned)});
  }
  if (std::ranges::count(failure.patterns, "precision-lost") > 0) {
    permissions.insert(permissions.end(), {{"narrow_to", "tf32"},
                                           {"narrow_to", "f16"},
                                           {"accumulate", "f16"},
                                           {"narrow_to", "bf16"},
                                           {"narrow_to", "q8"}});
  }
  if (std::ranges::count(failure.patterns, "sums-in-16-bits") > 0)
    permissions.push_back({"accumulate", "f16"});
  return permissions;
}

/// Nothing if the operation has no such field, already has that value, or cannot have it.
std::optional<Case> with(const Permission& permission, const Case& the_case) {
  const auto fields = fields_for(model_of(the_case.problem), permission.field);
  if (fields.empty()) return std::nullopt;
  Case permitted = the_case;
  fields.front()->set(permitted, permission.value);
  if (fields.front()->same(permitted, the_case)) return std::nullopt;
  try {
    validate(permitted.problem, permitted.mode);
  } catch (const InvalidArgument&) {
    return std::nullopt;
  }
  return permitted;
}

}  // namespace

std::optional<DType> narrow_type_of(const Array& output) {
  if (is_integer(output.element())) return std::nullopt;
  constexpr std::uint64_t most_looked_at = 1024;
  const std::uint64_t step = output.size() / most_looked_at + 1;
  for (const DType type : {DType::bf16, DType::f16}) {
    bool fits = true;
    for (std::uint64_t i = 0; fits && i < output.size(); i += step) {
      fits = !std::islessgreater(decode(type, encode(type, output.get(i))), output.get(i));
    }
    if (fits) return type;
  }
  return std::nullopt;
}

std::optional<std::string> permission_hint(const Case& the_case, const Verification& failure,
                                           std::optional<DType> returned,
                                           const std::function<bool(const Case&)>& passes) {
  for (const Permission& permission : permissions_for(the_case, failure, returned)) {
    const std::optional<Case> permitted = with(permission, the_case);
    if (permitted && passes(*permitted)) {
      return fmt::format("it passes with {0}: {1} ({2} {1}), if that is what you mean to allow",
                         permission.field, permission.value, flag_name(permission.field));
    }
  }
  return std::nullopt;
}

}  // namespace onegpu::app
