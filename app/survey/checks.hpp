// What a survey runs, and in which order, so that the end of its time costs what matters least.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "model/case.hpp"
#include "onegpu/capabilities.hpp"

namespace onegpu::app {

using CaseQueue = std::deque<Case>;

struct SurveyCases {
  CaseQueue checks;    ///< Each forces a variant. Every family comes first, and then every variant.
  CaseQueue defaults;  ///< Small problems, with the default kernel.
  CaseQueue speeds;    ///< The smallest of each name come first.
  std::vector<Case> calibration;
  std::vector<Case> held_out;  ///< Like those, to judge the profile by.
};

SurveyCases survey_cases(const Capabilities& device);

/// Of a variant's key: "gemm/plain". Empty if there is no such variant.
std::string family_key(const std::string& key);

}  // namespace onegpu::app
