// The rules of a filter problem.
#include <algorithm>
#include <string>

#include "core/rules.hpp"
#include "onegpu/error.hpp"
#include "onegpu/filter.hpp"

namespace onegpu {
namespace {

std::uint64_t resolve_side(const Field& side, FilterAxis along, const FilterProblem& p) {
  const std::uint64_t usual = p.axis == FilterAxis::both || p.axis == along ? 2 * p.radius + 1 : 1;
  if (side.value == 0) return usual;
  if (p.kind != FilterKind::custom && side.value != usual) {
    refuse(side, "only kind custom has a size apart from its radius");
  }
  if (side.value % 2 == 0) refuse(side, "must be odd");
  constexpr std::uint64_t longest = 2 * max_filter_radius + 1;
  if (side.value > longest) refuse(side, "must be at most " + std::to_string(longest));
  return side.value;
}

float resolve_sigma(const FilterProblem& p) {
  require_finite("sigma", p.sigma);
  const bool gaussian = p.kind == FilterKind::gaussian;
  if (p.sigma < 0 || (p.sigma != 0 && !gaussian)) {
    throw InvalidArgument("sigma", "sigma is " + std::to_string(p.sigma) + ", but " +
                                       (gaussian ? "must be above 0" : "only a gaussian has one"));
  }
  if (p.sigma != 0 || !gaussian) return p.sigma;
  return static_cast<float>(0.3 * (static_cast<double>(p.radius) - 1) + 0.8);
}

std::uint64_t resolve_pitch(const FilterProblem& p) {
  const std::uint64_t dense = checked_product({{"width", p.width}, {"pixel", pixel_bytes}});
  const Field pitch{"pitch", p.pitch == 0 ? dense : p.pitch};
  if (pitch.value < dense) {
    refuse(pitch, "counts bytes, and a row of the image takes " + std::to_string(dense));
  }
  if (pitch.value % pixel_bytes != 0) refuse(pitch, "must be a multiple of 4");
  checked_product({{"height", p.height}, {p.pitch == 0 ? "width" : "pitch", pitch.value}});
  return pitch.value;
}

void require_valid_alpha(const FilterProblem& p) {
  if (p.keep_alpha && p.pixel != Pixel::rgba8) {
    throw InvalidArgument("keep_alpha", "keep_alpha is set, but only pixel rgba8 has an alpha");
  }
  if (!p.set_alpha) return;
  const Field alpha{"set_alpha", *p.set_alpha};
  if (p.pixel != Pixel::rgba8) refuse(alpha, "only pixel rgba8 has an alpha");
  if (p.keep_alpha) refuse(alpha, "keep_alpha is set too");
  if (alpha.value > 255) refuse(alpha, "must be at most 255");
}

void require_valid_weights(const FilterProblem& p) {
  if (p.weights.empty()) return;
  const Field count{"weights", p.weights.size()};
  if (p.kind != FilterKind::custom) {
    throw InvalidArgument("weights", "weights are given, but only kind custom takes any");
  }
  if (count.value != p.kernel_h * p.kernel_w) {
    throw InvalidArgument("weights", "there are " + std::to_string(count.value) +
                                         " weights, but kernel_h * kernel_w is " +
                                         std::to_string(p.kernel_h * p.kernel_w));
  }
  for (const float weight : p.weights) require_finite("weights", weight);
}

}  // namespace

FilterProblem resolve(const FilterProblem& problem) {
  FilterProblem p = problem;
  require_at_least(1, {{"width", p.width}, {"height", p.height}});
  if (p.radius > max_filter_radius) {
    refuse({"radius", p.radius}, "must be at most " + std::to_string(max_filter_radius));
  }
  require_valid_alpha(p);
  if (p.axis != FilterAxis::both && p.kind == FilterKind::custom) {
    throw InvalidArgument("axis",
                          "axis is for a box or a Gaussian: give custom weights a kernel_h or a "
                          "kernel_w of 1");
  }
  p.kernel_h = resolve_side({"kernel_h", p.kernel_h}, FilterAxis::y, p);
  p.kernel_w = resolve_side({"kernel_w", p.kernel_w}, FilterAxis::x, p);
  p.radius = std::max(p.kernel_h, p.kernel_w) / 2;
  p.sigma = resolve_sigma(p);
  p.pitch = resolve_pitch(p);
  require_valid_weights(p);
  return p;
}

}  // namespace onegpu
