#include "verify/output_mistakes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <map>
#include <string>
#include <utility>

#include "model/text.hpp"
#include "ops/input_rounding.hpp"
#include "verify/axes.hpp"

namespace onegpu::app {
namespace {

Hypothesis adjusting(std::string pattern, std::string explanation, Adjustment adjust) {
  return {{std::move(pattern), std::move(explanation)}, std::move(adjust)};
}

bool is_written_number(const Array& output, std::uint64_t index) {
  return output.bits(index) != poison(output.element()) && std::isfinite(output.exact(index));
}

/// The positions along an axis at which every element has one value, with those values.
std::map<std::uint64_t, double> constants_along(const Array& output, std::uint64_t length,
                                                std::uint64_t step) {
  std::map<std::uint64_t, double> constants;
  for (std::uint64_t position = 0; position < length; ++position) {
    const double value = output.exact(position * step);
    bool is_constant = is_written_number(output, position * step);
    for (std::uint64_t i = 1; is_constant && i < output.size() / length; ++i) {
      is_constant = output.exact((i / step * length + position) * step + i % step) == value;
    }
    if (is_constant) constants[position] = value;
  }
  return constants;
}

double toward_zero(DType type, double value) {
  const std::uint32_t nearest = encode(type, static_cast<float>(value));
  const double rounded = decode(type, nearest);
  return std::abs(rounded) > std::abs(value) ? decode(type, nearest - 1) : rounded;
}

Hypothesis truncation(DType type) {
  return adjusting(
      "truncated",
      fmt::format("the sums are right, but the output was cut to {}, not rounded to the nearest",
                  name(type)),
      [type](std::uint64_t /*index*/, double& value, double& bound) {
        if (!std::isfinite(value + bound)) return;
        const double least = toward_zero(type, value - bound);
        const double most = toward_zero(type, value + bound);
        value = (least + most) / 2;
        bound = (most - least) / 2;
      });
}

/// Where results stop: the output's least and largest number, if several samples stop there.
struct Limits {
  Limits(const Array& output, std::span<const Sample> samples) {
    for (std::uint64_t i = 0; i < output.size(); ++i) {
      if (!is_written_number(output, i)) continue;
      least = std::min(least, output.exact(i));
      most = std::max(most, output.exact(i));
    }
    for (const Sample& sample : samples) {
      if (!sample.is_wrong()) continue;
      at_least += sample.actual == least && sample.expected < least ? 1 : 0;
      at_most += sample.actual == most && sample.expected > most ? 1 : 0;
    }
  }

  [[nodiscard]] bool are_met() const { return least < most && at_least + at_most >= 2; }

  /// As in ", the range of 16-bit integers". Empty if they are no type's.
  [[nodiscard]] std::string type_text() const {
    const double limit = at_most > 0 ? most : -least;
    if (limit == InputRounding::largest_f16) return ", the largest f16";
    const double power = std::exp2(std::round(std::log2(std::max(limit, 1.0))));
    if (power < 128 || (limit != power && limit != power - 1)) return "";
    return fmt::format(", the limit of {}-bit integers", std::ilogb(power) + (least < 0 ? 1 : 0));
  }

  [[nodiscard]] std::string text() const {
    std::vector<double> met;
    if (at_least > 0) met.push_back(least);
    if (at_most > 0) met.push_back(most);
    return fmt::format("results stop at {:.10g}{}", fmt::join(met, " and "), type_text());
  }

  double least = std::numeric_limits<double>::infinity(), most = -least;
  std::uint64_t at_least = 0, at_most = 0;
};

void add_wrapping(std::span<const Sample> samples, std::vector<Hypothesis>& all) {
  std::uint64_t differences = 0;
  bool has_sign = false;
  for (const Sample& sample : samples) {
    has_sign = has_sign || sample.actual < 0;
    const double difference = std::abs(sample.expected - sample.actual);
    if (sample.is_wrong() && difference < 0x1p62) differences |= std::llround(difference);
  }
  const int bits = std::countr_zero(differences);
  if (differences == 0 || bits < 8) return;
  const double period = std::exp2(bits);
  all.push_back(adjusting(
      "wrapped", fmt::format("results wrap around, as {}-bit integers do when they overflow", bits),
      [period, lowest = has_sign ? -period / 2 : 0](auto /*index*/, double& value,
                                                    double& /*bound*/) {
        value -= period * std::floor((value - lowest) / period);
      }));
}

}  // namespace

Hypothesis poisoned_elements(const Findings& findings) {
  const auto spread_poison = [](Array& output) {
    for (std::uint64_t i = 0; i < output.size(); ++i) {
      if (!std::isfinite(output.exact(i))) output.set_bits(i, poison(output.element()));
    }
  };
  const bool unwritten = findings.unwritten >= findings.not_finite;
  return {{.pattern = unwritten ? "never-written" : "not-finite",
           .explanation = unwritten
                              ? fmt::format("the run left {} untouched",
                                            count_of(findings.unwritten, "element"))
                              : fmt::format("Inf or NaN is in {}, as after a read outside a tensor",
                                            count_of(findings.not_finite, "element")),
           .put_in_order = spread_poison},
          nullptr,
          true};
}

std::vector<Hypothesis> idle_kernels(const Evidence& evidence) {
  const Array& output = evidence.output;
  const std::string name = evidence.operation.output().name;
  std::vector<Hypothesis> all;
  if (output.size() < 4) return all;
  for (const auto& [position, constant] : constants_along(output, 1, 1)) {
    all.push_back(adjusting("constant-output",
                            fmt::format("every element of {} is {:.9g}", name, constant),
                            [only = constant](auto /*index*/, double& value, double& bound) {
                              std::tie(value, bound) = std::pair(only, 0);
                            }));
  }
  for (const auto& [input_name, input] : evidence.inputs) {
    bool is_copy = input_name != name && input.shape() == output.shape();
    for (std::uint64_t i = 0; is_copy && i < output.size(); ++i) {
      is_copy = input.exact(i) == output.exact(i);
    }
    if (!is_copy) continue;
    all.push_back(adjusting("copies-input",
                            fmt::format("the output is the input '{}', unchanged", input_name),
                            [copy = std::make_shared<const Array>(output.clone())](
                                auto index, double& value, double& bound) {
                              std::tie(value, bound) = std::pair(copy->exact(index), 0);
                            }));
  }
  return all;
}

std::vector<Hypothesis> constant_slices(const Evidence& evidence, std::span<const Sample> samples) {
  std::vector<Hypothesis> all;
  // A shorter slice of small integers is constant by chance.
  constexpr std::uint64_t shortest_slice = 8;
  const Array& output = evidence.output;
  const Tensor tensor = evidence.operation.output();
  std::uint64_t step = output.size();
  for (std::size_t axis = 0; axis < output.shape().size(); ++axis) {
    const std::uint64_t length = output.shape()[axis];
    step /= length;
    if (length == 1 || output.size() / length < shortest_slice) continue;
    const auto constants = constants_along(output, length, step);
    const auto is_in_one = [&](const Sample& sample) {
      return sample.is_wrong() && constants.contains(sample.index / step % length);
    };
    if (std::ranges::none_of(samples, is_in_one)) continue;
    Shape positions;
    bool all_agree = true;
    for (const auto& [position, value] : constants) {
      positions.push_back(position);
      all_agree = all_agree && value == constants.begin()->second;
    }
    const std::string word = axis_word(tensor, axis);
    const std::string slices = positions_text(word, positions);
    all.push_back(adjusting(
        "constant-" + word,
        all_agree ? fmt::format("every element of {} is {:.9g}", slices, constants.begin()->second)
                  : fmt::format("each of {} holds one value throughout", slices),
        [constants, step, length](std::uint64_t index, double& value, double& bound) {
          const auto found = constants.find(index / step % length);
          if (found != constants.end()) std::tie(value, bound) = std::pair(found->second, 0);
        }));
  }
  return all;
}

std::vector<Hypothesis> value_mistakes(const Evidence& evidence, std::span<const Sample> samples) {
  std::vector<Hypothesis> all;
  const DType type = evidence.output.element();
  if (type == DType::f16 || type == DType::bf16) all.push_back(truncation(type));
  if (const Limits limits(evidence.output, samples); limits.are_met()) {
    all.push_back(adjusting("saturated", limits.text(),
                            [limits](auto /*index*/, double& value, double& /*bound*/) {
                              value = std::clamp(value, limits.least, limits.most);
                            }));
  }
  add_wrapping(samples, all);
  return all;
}

std::optional<Pattern> stopped_at_limit(const Array& output, std::span<const Sample> samples) {
  if (size_of(output.element()) == 1) return {};  // Every byte is near its type's limits.
  const Limits limits(output, samples);
  if (!limits.are_met() || limits.type_text().empty()) return {};
  return Pattern{"saturated", limits.text()};
}

}  // namespace onegpu::app
