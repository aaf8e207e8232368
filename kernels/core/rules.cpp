#include "core/rules.hpp"

#include <algorithm>
#include <cmath>

#include "onegpu/error.hpp"

namespace onegpu {

void refuse(const Field& field, const std::string& rule) {
  throw InvalidArgument(
      field.name, std::string(field.name) + " is " + std::to_string(field.value) + ", but " + rule);
}

void require_at_least(std::uint64_t least, std::initializer_list<Field> fields) {
  for (const Field& field : fields) {
    if (field.value < least) refuse(field, "must be at least " + std::to_string(least));
    if (field.value > max_elements) refuse(field, "must be at most 2^56");
  }
}

void require_finite(const char* name, float value) {
  if (!std::isfinite(value)) {
    throw InvalidArgument(
        name, std::string(name) + " is " + std::to_string(value) + ", but must be finite");
  }
}

void require_valid(const Activation& activation) {
  if (activation.kind != ActivationKind::clip) {
    require_finite("activation", activation.first);
    require_finite("activation", activation.second);
  } else if (!(activation.first <= activation.second)) {
    throw InvalidArgument("activation", "activation is clip:" + std::to_string(activation.first) +
                                            ":" + std::to_string(activation.second) +
                                            ", but the lower limit must not exceed the upper");
  }
}

std::uint64_t checked_product(std::initializer_list<Field> factors) {
  std::uint64_t product = 1;
  for (const Field& factor : factors) {
    // Dividing is slow, and small numbers cannot get that far.
    const bool modest = (product | factor.value) >> 28 == 0;
    if (!modest && factor.value != 0 && product > max_elements / factor.value) {
      refuse(std::ranges::max(factors, {}, &Field::value),
             "a tensor may span at most 2^56 elements");
    }
    product *= factor.value;
  }
  return product;
}

}  // namespace onegpu
