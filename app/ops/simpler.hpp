// Helps an operation to list the problems that are one step simpler than its own.
#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include "model/case.hpp"

namespace onegpu::app {

template <typename P>
class Simpler {
 public:
  explicit Simpler(const P& problem) : problem_(problem) {}

  /// The problem after `change`, unless that changes nothing.
  template <typename Change>
  void add(Change change) {
    P changed = problem_;
    change(changed);
    if (changed != problem_) problems_.emplace_back(changed);
  }

  /// The problem with one of the fields at its default, for each of them.
  template <typename... Members>
  void reset(Members P::*... members) {
    (add([&](P& p) { p.*members = P{}.*members; }), ...);
  }

  /// The problem with one of the sizes reduced. Steps by powers of two keep its remainder by a
  /// tile, on which many faults depend.
  void reduce(std::initializer_list<std::uint64_t P::*> sizes) {
    for (const auto size : sizes) {
      add([&](P& p) { p.*size = 1; });
      for (std::uint64_t step = std::bit_floor(problem_.*size - 1); step > 0; step /= 2) {
        add([&](P& p) { p.*size -= step; });
      }
    }
  }

  [[nodiscard]] const std::vector<Problem>& problems() const { return problems_; }

 private:
  P problem_;
  std::vector<Problem> problems_;
};

}  // namespace onegpu::app
