// What every way of running a case does around its own work.
#pragma once

#include <functional>

#include "run/runner.hpp"
#include "verify/examination.hpp"

namespace onegpu::app {

/// Examines the operation, and fills the result.
using CaseWork = std::function<void(const Operation& operation, Result& result)>;

/// Whatever the work throws is recorded in the result, but for Interrupted.
Result attempt(const Case& the_case, const RunnerOptions& options, const CaseWork& work);

/// The same for work that needs no device. First it sees to the memory, and to --save-inputs.
Result attempt_on_host(const Case& the_case, const RunnerOptions& options, const CaseWork& work);

/// A function that throws Interrupted once the run is to stop.
std::function<void()> checkpoint_of(const RunnerOptions& options);

void record(const Examination& examination, Result& result);

/// For --shrink: adds the command of a small case that still fails on generated data.
void record_shrunk(Case failed, Result& result, const std::function<bool(const Case&)>& fails);

}  // namespace onegpu::app
