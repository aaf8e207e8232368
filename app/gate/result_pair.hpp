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

/// Both are timed, and both hot, or both cold by one method. No other two times may be divided.
bool has_ratio(const ResultPair& pair);

/// It is deterministic, and has the digests of its inputs and of its output.
bool has_digests(const Result& result);

/// It has digests and passed its check. Any other result has no vote on what the bits should be.
bool vouches_for_digest(const Result& result);

/// Of two results that have digests. If so, their bits must agree.
bool same_inputs(const Result& one, const Result& other);

}  // namespace onegpu::app
