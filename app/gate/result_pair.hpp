// The results of two reports, matched by id.
#pragma once

#include <vector>

#include "report/report.hpp"

namespace onegpu::app {

/// Either may be null.
struct ResultPair {
  const Result* base = nullptr;
  const Result* next = nullptr;
};

/// The results of `next` in their order, then, unless `subset`, those that only `base` has.
std::vector<ResultPair> pair_up(const Report& base, const Report& next, bool subset);

/// False for null, and for a result that is only planned or is unsupported.
bool ran(const Result* result);

bool both_timed(const ResultPair& pair);

}  // namespace onegpu::app
