// Cases with one id run once. The merged case remembers what each model's total needs of it.
#pragma once

#include <vector>

#include "model/case.hpp"

namespace onegpu::app {

/// Adds the labels of a case that has the same id.
void absorb(Case& kept, const Case& repeat);

/// A case for each use. Absorbing them gives this one again.
std::vector<Case> case_for_each_use(const Case& merged);

}  // namespace onegpu::app
