// How two runs differ in other things than their results.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/report.hpp"

namespace onegpu::app {

/// The results of one id. Either may be null.
struct ResultPair {
  const Result* base = nullptr;
  const Result* next = nullptr;
};

/// The same kind of device under the same tool, so that a longer time is a regression.
bool same_setup(const Report& base, const Report& next);

/// A sentence for each thing that a reader of the comparison must know.
std::vector<std::string> differences(const Report& base, const Report& next,
                                     std::span<const ResultPair> pairs);

}  // namespace onegpu::app
