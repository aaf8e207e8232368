// Runs a case with the winner that a tuning file has for it.
#pragma once

#include <functional>
#include <string>

#include "model/case.hpp"
#include "model/result.hpp"
#include "onegpu/tuning.hpp"
#include "tuning_file.hpp"

namespace onegpu::app {

/// Throws InputError.
tuning::File read_tuning(const std::string& path);

/// The result keeps the id of the untuned case. Its command names the winner, so it needs no file.
Result run_tuned(const Case& the_case, const Tuning& tuning,
                 const std::function<Result(const Case&)>& run);

}  // namespace onegpu::app
