// An attention kernel that is played by the CPU: an online softmax over tiles of keys, in f32.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "onegpu/attention.hpp"
#include "verify/subject.hpp"

namespace onegpu::app::test {

/// As it is, it is right. It finds its elements by arithmetic of its own.
class AttentionKernel : public Subject {
 public:
  // The ways in which right kernels differ.
  std::int64_t tile = 32, splits = 1;
  bool backwards = false;
  /// It rounds all that the problem lets it.
  bool takes_permissions = false;
  bool total_of_rounded_weights = false;
  /// Each addition to a sum of products is cut off, as by a matrix unit.
  bool truncates = false;

  // Faults. The types are those in which it keeps each thing.
  DType q_type = DType::f32, k_type = DType::f32, v_type = DType::f32, score_type = DType::f32,
        weight_type = DType::f32, sum_type = DType::f32, total_type = DType::f32;
  std::function<void(AttentionProblem&)> misread = [](AttentionProblem&) {};
  std::function<void(Arrays& inputs)> misload = [](Arrays&) {};
  /// Where a query stands among the keys, given the right place.
  std::function<std::int64_t(std::int64_t query, std::int64_t right)> place =
      [](std::int64_t, std::int64_t right) { return right; };
  std::function<std::uint64_t(std::uint64_t head, std::uint64_t right)> kv_head =
      [](std::uint64_t, std::uint64_t right) { return right; };
  /// How often a key counts, given how often it should.
  std::function<int(std::int64_t key, int right)> times = [](std::int64_t, int n) { return n; };
  std::function<float(const AttentionProblem&, float product, float bias)> score;
  std::function<float(const AttentionProblem&, float sink)> sink =
      [](const AttentionProblem&, float right) { return right; };
  bool rescales_sums = true, rescales_total = true, rescales_splits = true;
  bool subtracts_maximum = true, sink_in_every_split = false;
  bool guards_hidden_tiles = true, guards_empty_rows = true;
  /// What it does with the rest of the last tile.
  enum class Tail { skips, counts_zeros, reads_v, reads_both } tail = Tail::skips;

  Array run(const Operation& operation, const Arrays& inputs) override;
  std::optional<Array> rerun(const Array& /*earlier*/) override { return {}; }
  std::vector<std::string> stray_writes() override { return {}; }
};

}  // namespace onegpu::app::test
