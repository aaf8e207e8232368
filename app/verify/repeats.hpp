// Counts the distinct outputs of runs on the same inputs.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "verify/marks.hpp"

namespace onegpu::app {

class Repeats {
 public:
  /// For a run whose output has the bits of the first.
  void add_same() { ++runs_; }
  /// Returns some of the elements in which the output is unlike the first; none if an earlier run
  /// gave the same output.
  std::vector<std::uint64_t> add(const Array& first, const Array& output);

  [[nodiscard]] std::uint32_t runs() const { return runs_; }
  [[nodiscard]] std::uint32_t distinct() const { return distinct_; }
  /// Wrong where some run differs from the first.
  [[nodiscard]] const std::optional<Marks>& differences() const { return differences_; }
  /// How often and where the outputs differ. Only if they do. `name` is the output's.
  [[nodiscard]] Pattern pattern(const std::string& name) const;

 private:
  std::uint32_t runs_ = 1, distinct_ = 1;
  std::set<std::string> digests_;
  std::optional<Marks> differences_;
};

}  // namespace onegpu::app
