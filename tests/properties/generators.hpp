// Seeded properties, and the values that they draw. rapidcheck shrinks a counterexample.
#pragma once

#include <rapidcheck.h>

#include <cstdint>
#include <functional>
#include <ostream>
#include <vector>

#include "model/case.hpp"

namespace onegpu {

/// How rapidcheck prints it.
void showValue(const Problem& problem, std::ostream& out);  // NOLINT(*-identifier-naming)

}  // namespace onegpu

namespace onegpu::app::test {

/// Fails the test unless the property holds so many times. It draws each value with `*generator`,
/// and judges with RC_ASSERT. ONEGPU_FIRST_SEED gives other values.
void for_all(int times, const std::function<void()>& property);

/// From 0 to below `end`.
rc::Gen<std::uint64_t> below(std::uint64_t end);
rc::Gen<bool> either();

using Draw = Problem (*)(std::uint64_t seed);

/// Of one of the draws, and one that is wanted. It shrinks to fewer fields and smaller sizes.
rc::Gen<Problem> problem_of(std::vector<Draw> draws,
                            std::function<bool(const Problem&)> is_wanted = nullptr);
/// Of any operation, with sizes around those of tiles.
rc::Gen<Problem> modest_problem();
/// The same, and then any fields of its table take any valid value, up to sizes of 2^26.
rc::Gen<Problem> any_problem();

}  // namespace onegpu::app::test
