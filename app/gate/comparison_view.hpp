// A comparison for people and for machines.
#pragma once

#include <string>

#include "gate/compare.hpp"
#include "report/table.hpp"

namespace onegpu::app {

/// One sentence: the outcome, how many cases were judged, and why not the rest.
std::string conclusion(const Comparison& comparison);

Document to_document(const Comparison& comparison);

/// In the format of reports/comparison.schema.json.
std::string to_json(const Comparison& comparison);

std::string to_csv(const Comparison& comparison);

/// Only the gate's verdicts.
std::string to_junit(const Comparison& comparison);

/// The tests of the run that was gated, in which what fails the gate is a failure as well.
std::string to_junit(const Report& report, const Comparison& comparison);

}  // namespace onegpu::app
