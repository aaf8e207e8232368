#include "verify/check.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <mutex>

#include "onegpu/detail/parallel.hpp"
#include "onegpu/detail/rounding.hpp"
#include "verify/blocks.hpp"

namespace onegpu::app {
namespace {

/// In multiply-adds of the reference.
constexpr double sample_budget = 0x1p31;
/// From this cost of an element on, the bound on the case's own data is too wide to show a faulty
/// epilogue in the elements that samples leave out, and finishing elements is a small part of it.
constexpr double deep_sum_cost = 512;
constexpr std::size_t most_suspects = 1024;

double cost_of(const Oracle& oracle) {
  return oracle.reference_cost() * static_cast<double>(oracle.extent().size());
}

/// The first Inf or NaN in each of some parts of the output.
void suspect_non_finite(const Array& output, std::vector<std::uint64_t>& suspects) {
  constexpr std::uint64_t run = 4096;
  std::mutex mutex;
  const auto search = [&](std::uint64_t begin, std::uint64_t end) {
    std::vector<float> values;
    for (; begin < end; begin += run) {
      values.resize(std::min(run, end - begin));
      output.read(begin, 1, values.size(), values.data());
      const auto found = std::ranges::find_if(values, [](float x) { return !std::isfinite(x); });
      if (found == values.end()) continue;
      const std::scoped_lock lock(mutex);
      suspects.push_back(begin + static_cast<std::uint64_t>(found - values.begin()));
      return;
    }
  };
  parallel_ranges(output.size(), std::max(run, divide_up(output.size(), 128)), search);
}

/// Each element counts as its nearest whole number, or as NaN if none is near enough.
Checksums checksums_of(const Array& output, const Extent& whole) {
  const BlockReader read = [&](const Block& block, float* out) {
    for (std::uint64_t i = 0; i < block.rows; ++i) {
      output.read(whole.index(block, i), whole.column_step(), block.columns,
                  out + i * block.columns);
    }
    std::transform(out, out + block.size(), out, [](float value) {
      const float nearest = std::rint(value);
      return std::abs(value - nearest) <= 0.25F ? nearest : std::numeric_limits<float>::quiet_NaN();
    });
  };
  Checksums sums = Checksums::zeros(whole);
  add_products(whole, read, checksum_weights(whole), sums);
  return sums;
}

/// Of one plane's rows or columns, those whose checksum is wrong.
std::vector<std::uint64_t> wrong_lines(const std::vector<double>& expected,
                                       const std::vector<double>& actual, std::uint64_t plane,
                                       std::uint64_t length) {
  std::vector<std::uint64_t> lines;
  for (std::uint64_t i = 0; i < length; ++i) {
    if (expected[plane * length + i] != actual[plane * length + i]) lines.push_back(i);
  }
  return lines;
}

/// Leaves one line for each half of a sample, and few enough that their crossings can be checked.
void thin_out(std::vector<std::uint64_t>& lines) {
  constexpr std::size_t most_lines = 32;
  const auto repeats =
      std::ranges::unique(lines, {}, [](auto line) { return line / (sample_side / 2); });
  lines.erase(repeats.begin(), repeats.end());
  if (lines.size() <= most_lines) return;
  for (std::size_t i = 0; i < most_lines; ++i)
    lines[i] = lines[i * (lines.size() - 1) / (most_lines - 1)];
  lines.resize(most_lines);
}

/// Returns how many are wrong. Where a wrong row crosses a wrong column lies a suspect.
std::uint64_t compare_checksums(const Checksums& expected, const Array& output, const Extent& whole,
                                std::vector<std::uint64_t>& suspects) {
  const Checksums actual = checksums_of(output, whole);
  std::uint64_t wrong = 0;
  for (std::uint64_t plane = 0; plane < whole.planes; ++plane) {
    auto rows = wrong_lines(expected.rows, actual.rows, plane, whole.rows);
    auto columns = wrong_lines(expected.columns, actual.columns, plane, whole.columns);
    wrong += rows.size() + columns.size();
    if (suspects.size() >= most_suspects) continue;
    thin_out(rows);
    thin_out(columns);
    for (const std::uint64_t row : rows) {
      for (const std::uint64_t column : columns) {
        suspects.push_back(whole.index({plane, row, column}));
      }
    }
  }
  return wrong;
}

}  // namespace

bool checks_in_full(const Oracle& oracle, Verify verify, double budget) {
  return verify == Verify::full || (verify == Verify::automatic && cost_of(oracle) <= budget);
}

CheckScope scope_of(Pass pass, const Oracle& oracle, bool full, std::uint64_t seed) {
  const double budget = traits(pass).budget;
  const bool has_checksums = pass == Pass::integers || pass == Pass::routing;
  if (budget == 0) return {full, sample_budget, has_checksums, seed};
  const bool deep = pass == Pass::epilogue && oracle.reference_cost() >= deep_sum_cost;
  return {cost_of(oracle) <= budget || (full && deep), budget, false, seed};
}

Tolerance tolerance_of(Pass pass, const PassDesigner& designer, Mode mode) {
  return mode == Mode::deterministic ? Tolerance::none : designer.tolerance(pass);
}

double normwise_allowance(const Findings& findings) { return normwise_share * findings.peak; }

Findings check(const Evidence& evidence, const Rules& rules, CheckScope scope) {
  const Oracle& operation = evidence.operation;
  const Extent whole = operation.extent();
  if (scope.full) return compare(evidence, rules, all_blocks(whole));
  suspect_non_finite(evidence.output, scope.suspects);
  const Checksums checksums =
      scope.checksums && !evidence.instead ? operation.checksums(evidence.inputs) : Checksums{};
  const bool checksummed = !checksums.rows.empty();
  const std::uint64_t wrong_checksums =
      checksummed ? compare_checksums(checksums, evidence.output, whole, scope.suspects) : 0;
  const double elements = scope.sample_budget / operation.reference_cost();
  Findings findings =
      compare(evidence, rules, sample_blocks(whole, elements, scope.seed, scope.suspects));
  findings.checksummed = checksummed;
  findings.wrong_checksums = wrong_checksums;
  return findings;
}

}  // namespace onegpu::app
