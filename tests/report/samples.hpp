// Made-up results, whose true times the tests know.
#pragma once

#include <cmath>
#include <random>
#include <string>
#include <utility>

#include "report/report.hpp"

namespace onegpu::app {

inline Result timed(std::string id, std::vector<double> samples_us) {
  const double middle = samples_us.at(samples_us.size() / 2);
  return {.id = std::move(id),
          .op = "gemm",
          .status = Status::passed,
          .timing = Timing{.median_us = middle, .samples_us = std::move(samples_us)}};
}

inline Result steady(std::string id, double us) {
  return timed(std::move(id), std::vector<double>(20, us));
}

inline Report report_of(std::vector<Result> results) {
  return {.device = {.name = "card", .type = "discrete"}, .results = std::move(results)};
}

/// Cases of 100 us. `drift` moves each case as a whole, and `noise` each sample.
inline Report noisy_run(std::mt19937& random, int cases, double drift, double noise) {
  std::normal_distribution<double> normal;
  Report report = report_of({});
  for (int i = 0; i < cases; ++i) {
    const double level = 100 * std::exp(drift * normal(random));
    std::vector<double> samples(30);
    for (double& sample : samples) sample = level * std::exp(noise * normal(random));
    report.results.push_back(timed(std::to_string(i), samples));
  }
  return report;
}

}  // namespace onegpu::app
