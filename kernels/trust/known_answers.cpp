#include "trust/known_answers.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <span>
#include <utility>

#include "onegpu/error.hpp"

namespace onegpu::trust {
namespace {

using Values = std::vector<float>;

/// Each is -1, 0 or 1, so a sum of 256 products is exact even in bf16.
Values small_numbers(std::uint64_t count, std::uint32_t seed) {
  std::minstd_rand random(seed);
  Values values(count);
  for (float& value : values) value = static_cast<float>(random() % 3) - 1;
  return values;
}

template <typename T>
void append(Bytes& bytes, T value) {
  for (const std::byte byte : std::as_bytes(std::span(&value, 1))) bytes.push_back(byte);
}

Bytes stored_as(DType type, const Values& values) {
  Bytes bytes;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const bool starts_block = is_block(type) && i % traits(type).block_elements == 0;
    if (starts_block) append(bytes, narrow(DType::f16, 1));  // The scale of a q8_0 block.
    if (type == DType::f32) {
      append(bytes, values[i]);
    } else if (is_floating(type)) {
      append(bytes, narrow(type, values[i]));
    } else {
      append(bytes, static_cast<std::int8_t>(values[i]));
    }
  }
  return bytes;
}

/// B is transposed.
KnownAnswer solve(const GemmProblem& p, Plan plan) {
  const Values a = small_numbers(p.m * p.k, 1);
  const Values b = small_numbers(p.n * p.k, 2);
  Values c(p.m * p.n);
  for (std::uint64_t at = 0; at < c.size(); ++at) {
    for (std::uint64_t k = 0; k < p.k; ++k) c[at] += a[at / p.n * p.k + k] * b[at % p.n * p.k + k];
  }
  return {std::move(plan),
          {{"a", stored_as(p.type_a(), a)}, {"b", stored_as(p.type_b(), b)}},
          p.dtype_c,
          std::move(c)};
}

/// One square image, a square kernel, and padding that keeps the size. It is either forward or the
/// gradient of the weights, and not transposed.
KnownAnswer solve(const ConvProblem& p, Plan plan) {
  const std::uint64_t side = p.width;
  const std::uint64_t pixels = side * side;
  const std::uint64_t taps = p.kernel_h * p.kernel_w;
  const std::uint64_t group_inputs = p.in_channels / p.groups;
  const auto index = [&](std::uint64_t channel, std::uint64_t channels, std::uint64_t pixel,
                         std::uint64_t all_pixels) {
    return p.layout == ConvLayout::nhwc ? pixel * channels + channel : channel * all_pixels + pixel;
  };
  const Values x = small_numbers(p.in_channels * pixels, 1);
  const Values w = small_numbers(p.out_channels * group_inputs * taps, 2);
  const Values dy = small_numbers(p.out_channels * pixels, 3);
  Values y(dy.size());
  Values dw(w.size());
  for (std::uint64_t at = 0; at < y.size(); ++at) {
    const std::uint64_t filter = at / pixels;
    const std::uint64_t first_input = filter / (p.out_channels / p.groups) * group_inputs;
    const std::uint64_t output = index(filter, p.out_channels, at % pixels, pixels);
    for (std::uint64_t term = 0; term < group_inputs * taps; ++term) {
      const std::uint64_t row = at / side % side + term % taps / p.kernel_w - p.kernel_h / 2;
      const std::uint64_t column = at % side + term % p.kernel_w - p.kernel_w / 2;
      if (row >= side || column >= side) continue;
      const float input =
          x[index(first_input + term / taps, p.in_channels, row * side + column, pixels)];
      const std::uint64_t weight =
          filter * group_inputs * taps + index(term / taps, group_inputs, term % taps, taps);
      y[output] += w[weight] * input;
      dw[weight] += dy[output] * input;
    }
  }
  const bool forward = p.direction == ConvDirection::forward;
  return {std::move(plan),
          {{"x", stored_as(p.type_x(), x)},
           {"w", stored_as(p.type_w(), w)},
           {"dy", stored_as(p.type_y(), dy)}},
          forward ? p.type_y() : p.type_w(),
          forward ? y : dw};
}

/// Three by three weights, and a border that wraps.
KnownAnswer solve(const FilterProblem& p, Plan plan) {
  const Values image = small_numbers(p.width * p.height, 1);
  Values result(image.size());
  for (std::uint64_t at = 0; at < result.size(); ++at) {
    for (std::uint64_t tap = 0; tap < p.weights.size(); ++tap) {
      const std::uint64_t row = (at / p.width + p.height + tap / 3 - 1) % p.height;
      const std::uint64_t column = (at % p.width + p.width + tap % 3 - 1) % p.width;
      result[at] += p.weights[tap] * image[row * p.width + column];
    }
  }
  return {
      std::move(plan), {{"image", stored_as(DType::f32, image)}}, DType::f32, std::move(result)};
}

template <typename Problem>
std::optional<KnownAnswer> first_taken(const std::vector<Problem>& problems,
                                       const Capabilities& device, const std::string& variant) {
  for (const Problem& problem : problems) {
    try {
      return solve(problem, plan(problem, device, {.variant = variant}));
    } catch (const Unsupported&) {
      continue;
    }
  }
  return std::nullopt;
}

/// The types of A or the image that are tried with B or weights of `type`.
std::vector<DType> partners_of(DType type) {
  if (is_integer(type)) return {type};
  if (is_block(type)) return {DType::f16, DType::f32};
  return {type, DType::f32};
}

/// Some families run only with leave to narrow their inputs.
constexpr std::array narrowings{Narrowing::none, Narrowing::tf32, Narrowing::f16};

}  // namespace

DType representative(DType type) {
  if (is_floating(type)) return type;
  return is_block(type) ? DType::q8_0 : DType::s8;
}

std::optional<KnownAnswer> gemm_answer(const Capabilities& device, const std::string& variant,
                                       DType type) {
  std::vector<GemmProblem> problems;
  for (const Narrowing narrowing : narrowings) {
    if (narrowing != Narrowing::none && is_integer(type)) break;
    for (const DType type_a : partners_of(type)) {
      for (const std::uint64_t rows : {72, 1}) {
        problems.push_back({.m = rows,
                            .n = 80,
                            .k = 256,
                            .dtype = type_a,
                            .trans_b = true,
                            .dtype_b = type,
                            .narrow_to = narrowing});
      }
    }
  }
  return first_taken(problems, device, variant);
}

std::optional<KnownAnswer> conv_answer(const Capabilities& device, const std::string& variant,
                                       DType type) {
  constexpr std::uint64_t channels = 24;
  struct Form {
    std::uint64_t kernel, groups;
    ConvLayout layout = ConvLayout::nchw;
    ConvDirection direction = ConvDirection::forward;
  };
  std::vector<ConvProblem> problems;
  for (const Narrowing narrowing : narrowings) {
    for (const DType type_x : partners_of(type)) {
      for (const auto [kernel, groups, layout, direction] :
           {Form{3, 1}, Form{1, 1}, Form{3, channels}, Form{3, 1, ConvLayout::nhwc},
            Form{3, channels, ConvLayout::nhwc, ConvDirection::backward_weights}}) {
        problems.push_back({.in_channels = channels,
                            .height = 12,
                            .width = 12,
                            .out_channels = channels,
                            .kernel_h = kernel,
                            .kernel_w = kernel,
                            .auto_pad = AutoPad::same_upper,
                            .groups = groups,
                            .dtype = type_x,
                            .dtype_w = type,
                            .narrow_to = narrowing,
                            .layout = layout,
                            .direction = direction});
      }
    }
  }
  return first_taken(problems, device, variant);
}

std::optional<KnownAnswer> filter_answer(const Capabilities& device, const std::string& variant,
                                         DType /*type*/) {
  const FilterProblem separable{.width = 72,
                                .height = 40,
                                .pixel = Pixel::r32f,
                                .kind = FilterKind::custom,
                                .weights = {1, 2, -1, 2, 4, -2, -4, -8, 4},
                                .border = Border::wrap};
  return first_taken(std::vector{separable}, device, variant);
}

}  // namespace onegpu::trust
