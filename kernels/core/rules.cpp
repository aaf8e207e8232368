#include "core/rules.hpp"

#include <algorithm>
#include <cmath>

#include "onegpu/error.hpp"

namespace onegpu {

void refuse(const char* field, std::string_view value, const std::string& rule) {
  throw InvalidArgument(field, std::string(field) + " is " + std::string(value) + ", but " + rule);
}

void refuse(const Field& field, const std::string& rule) {
  refuse(field.name, std::to_string(field.value), rule);
}

void require_floating(const char* field, DType type) {
  if (!is_floating(type)) refuse(field, name(type), "must be f32, f16 or bf16");
}

void require_valid_sums(DType accumulate) {
  if (accumulate != DType::f32 && accumulate != DType::f16) {
    refuse("accumulate", name(accumulate), "must be f32 or f16");
  }
}

void require_permitted(Mode mode, Narrowing narrow_to, DType accumulate) {
  if (mode != Mode::deterministic) return;
  if (narrow_to != Narrowing::none) {
    refuse("narrow_to", name(narrow_to), "deterministic mode narrows nothing");
  }
  if (accumulate != DType::f32) {
    refuse("accumulate", name(accumulate), "deterministic mode keeps its sums in f32");
  }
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
