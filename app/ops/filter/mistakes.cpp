#include "ops/filter/mistakes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <string>
#include <utility>

namespace onegpu::app {
namespace {

/// A kernel can make one mistake in each of these at once.
enum class Part { border, weights, window, alpha, bytes };

struct StencilMistake {
  Part part;
  std::string pattern, explanation;
  std::function<void(Stencil&)> change;
};

using StencilMistakes = std::vector<StencilMistake>;

/// `others` are those that the kernel may make as well.
Mistake made_in(Stencil stencil, const StencilMistake& mistake,
                std::shared_ptr<const StencilMistakes> others, std::vector<Part> spoilt = {}) {
  mistake.change(stencil);
  spoilt.push_back(mistake.part);
  const auto further = [stencil, others = std::move(others), spoilt] {
    std::vector<Mistake> all;
    for (const StencilMistake& other : *others) {
      if (std::ranges::count(spoilt, other.part) > 0) continue;
      all.push_back(made_in(stencil, other, others, spoilt));
    }
    return all;
  };
  return {
      .pattern = mistake.pattern,
      .explanation = mistake.explanation,
      .computed = [stencil](const Arrays& inputs) { return stencil_reference(stencil, inputs); },
      .in_any_order = true,
      .further = further};
}

std::vector<float> single_tap(std::uint64_t count, std::uint64_t at, float weight = 1) {
  std::vector<float> weights(count);
  weights[at] = weight;
  return weights;
}

StencilMistake packed_pixels(bool has_sign) {
  return {Part::bytes, "packed-pixels",
          "whole pixels were multiplied and added as 32-bit integers: take their bytes apart first",
          [has_sign](Stencil& s) {
            s.slips.packs = true;
            s.slips.packs_signed = has_sign;
          }};
}

StencilMistake centre_only(double total_weight, double slack) {
  return {Part::weights, "centre-only",
          fmt::format("each result is its own pixel times {:.4g}: every tap read the centre pixel, "
                      "and none a neighbour",
                      total_weight),
          [=](Stencil& s) {
            s.across = single_tap(s.rows * s.columns, s.above * s.columns + s.before,
                                  static_cast<float>(total_weight));
            s.down.clear();
            s.slips.slack = slack;
          }};
}

class FilterCatalogue {
 public:
  FilterCatalogue(const FilterProblem& problem, const Stencil& right)
      : p_(problem), right_(right) {}

  std::shared_ptr<const StencilMistakes> all() {
    add_borders();
    add_extra_taps();
    if (p_.kind == FilterKind::custom) {
      add_misread_weights();
    } else if (p_.axis == FilterAxis::both) {
      add_lost_passes();
    } else {
      add_wrong_axes();
    }
    add(Part::window, "window-off-centre",
        "the window starts at the pixel, and is not centred on it",
        [](Stencil& s) { s.above = s.before = 0; });
    if (p_.pixel == Pixel::rgba8) {
      add_wrong_alphas();
      add_byte_slips();
    }
    return std::make_shared<const StencilMistakes>(std::move(known_));
  }

 private:
  void add(Part part, std::string pattern, std::string explanation,
           std::function<void(Stencil&)> change) {
    known_.push_back({part, std::move(pattern), std::move(explanation), std::move(change)});
  }

  void add_slip(Part part, std::string pattern, std::string explanation, bool Slips::*slip) {
    add(part, std::move(pattern), std::move(explanation),
        [slip](Stencil& s) { s.slips.*slip = true; });
  }

  void add_borders() {
    const auto name_of = [](Border b) { return border_names.at(static_cast<std::size_t>(b)); };
    for (const Border border : {Border::clamp, Border::zero, Border::reflect, Border::wrap}) {
      if (border == p_.border) continue;
      add(Part::border, "wrong-border",
          fmt::format("the result is that of the border '{}', not '{}'", name_of(border),
                      name_of(p_.border)),
          [border](Stencil& s) { s.border = border; });
    }
    if (p_.pitch != p_.width * pixel_bytes) return;
    for (const auto slip : {&Slips::rows_run_on, &Slips::flat_index}) {
      add_slip(Part::border, "rows-wrap",
               "taps beyond the left and right edges took pixels of the neighbouring rows: the "
               "column is not checked before it goes into the index",
               slip);
    }
  }

  /// The weights that a tap after the last gets: from the table, or from the formula, with the sum
  /// of the weights taken before or after it.
  [[nodiscard]] std::vector<std::vector<float>> longer_factors() const {
    const auto distance = static_cast<float>(p_.radius + 1);
    const float decay =
        p_.sigma == 0 ? 1 : std::exp(-distance * distance / 2 / p_.sigma / p_.sigma);
    const std::vector<float>& weights = right_.weights();
    std::vector<std::vector<float>> longer;
    for (const float last : {weights.front(), weights[p_.radius] * decay}) {
      for (const float total : {1.0F, 1 + last}) {
        longer.push_back(weights);
        longer.back().push_back(last);
        for (float& weight : longer.back()) weight /= total;
      }
    }
    return longer;
  }

  void add_extra_taps() {
    if (p_.axis != FilterAxis::y) add_extra_taps("along the rows", true, false);
    if (p_.axis != FilterAxis::x) add_extra_taps("down the columns", false, true);
    if (p_.axis == FilterAxis::both) add_extra_taps("on both axes", true, true);
  }

  void add_extra_taps(std::string_view where, bool across, bool down) {
    const bool grid = right_.down.empty();
    for (const auto& factors : grid ? std::vector(1, shader_taps(right_)) : longer_factors()) {
      add(Part::weights, "one-tap-too-many",
          fmt::format("the sum {} takes one tap after its last, as with <= in place of <", where),
          [=](Stencil& s) {
            const std::uint64_t stored_columns = s.columns;
            s.columns += across ? 1 : 0;
            s.rows += down ? 1 : 0;
            if (!grid && across) s.across = factors;
            if (!grid && down) s.down = factors;
            if (grid) s.across.clear();
            for (std::uint64_t i = 0; grid && i < s.rows * s.columns; ++i) {
              s.across.push_back(factors[i / s.columns * stored_columns + i % s.columns]);
            }
          });
    }
    if (p_.radius == 0) return;
    add(Part::weights, "one-tap-too-few", fmt::format("the sum {} lacks its last tap", where),
        [=](Stencil& s) {
          if (!grid && down) s.down.back() = 0;
          for (std::uint64_t i = 0; i < s.across.size(); ++i) {
            const bool in_last_row = grid && i / s.columns == s.rows - 1;
            if ((across && i % s.columns == s.columns - 1) || (down && in_last_row))
              s.across[i] = 0;
          }
        });
  }

  void add_lost_passes() {
    const std::vector<float> identity = single_tap(right_.columns, p_.radius);
    add(Part::weights, "column-pass-reads-image",
        "only the columns are filtered: the column pass read the original image, not the row "
        "pass's result",
        [identity](Stencil& s) { s.across = identity; });
    add(Part::weights, "column-pass-missing", "only the rows are filtered",
        [identity](Stencil& s) { s.down = identity; });
  }

  void add_wrong_axes() {
    const auto add_axis = [&](FilterAxis axis, std::string explanation) {
      FilterProblem other = p_;
      other.axis = axis;
      other.kernel_h = other.kernel_w = 0;
      add(Part::weights, "wrong-axis", std::move(explanation),
          [blur = stencil_of(resolve(other))](Stencil& s) {
            std::tie(s.rows, s.above, s.down) = std::tie(blur.rows, blur.above, blur.down);
            std::tie(s.columns, s.before, s.across) =
                std::tie(blur.columns, blur.before, blur.across);
          });
    };
    add_axis(p_.axis == FilterAxis::x ? FilterAxis::y : FilterAxis::x,
             "the other axis is filtered");
    add_axis(FilterAxis::both, "both axes are filtered");
  }

  void add_misread_weights() {
    add(Part::weights, "weights-flipped", "the weights were turned by 180 degrees",
        [](Stencil& s) { std::ranges::reverse(s.across); });
    add(Part::weights, "weights-transposed", "the weights were read column by column",
        [](Stencil& s) {
          const std::vector<float> stored = s.across;
          for (std::uint64_t i = 0; i < stored.size(); ++i) {
            s.across[i] = stored[i % s.columns * s.rows + i / s.columns];
          }
        });
  }

  void add_wrong_alphas() {
    std::string_view asked = p_.keep_alpha ? "keep_alpha is set" : "keep_alpha is not set";
    if (p_.set_alpha) asked = "set_alpha is given";
    for (const bool kept : {false, true}) {
      if (kept == p_.keep_alpha && !p_.set_alpha) continue;
      add(Part::alpha, kept ? "alpha-kept" : "alpha-filtered",
          fmt::format("alpha was {}, but {}", kept ? "copied" : "filtered", asked),
          [kept](Stencil& s) {
            s.keep_alpha = kept;
            s.set_alpha.reset();
          });
    }
    for (const std::uint64_t alpha : {255, 1, 0}) {
      if (alpha == p_.set_alpha) continue;
      add(Part::alpha, "constant-alpha",
          fmt::format("each pixel that was written has the alpha {0}; if that is meant, give "
                      "--set-alpha {0}",
                      alpha),
          [alpha](Stencil& s) { s.set_alpha = alpha; });
    }
  }

  void add_byte_slips() {
    add_slip(Part::bytes, "truncated", "sums were cut down to bytes, not rounded to the nearest",
             &Slips::truncates);
    if (p_.kind == FilterKind::custom) {
      add_slip(Part::bytes, "byte-overflow",
               "sums beyond 0..255 overflowed their byte: saturate them", &Slips::overflows);
    } else {
      add_slip(Part::bytes, "rounded-twice", "the row pass's result was rounded to bytes",
               &Slips::rounds_twice);
      add(Part::bytes, "truncated", "the sums of both passes were cut down to bytes",
          [](Stencil& s) { s.slips.truncates = s.slips.rounds_twice = true; });
    }
    if (p_.kind == FilterKind::box) {
      add_slip(Part::bytes, "byte-overflow", "the taps were added up in a byte, which overflowed",
               &Slips::sums_in_bytes);
    }
    known_.insert(known_.end(), {packed_pixels(true), packed_pixels(false)});
  }

  const FilterProblem& p_;
  const Stencil& right_;
  StencilMistakes known_;
};

/// The median of each result over its pixel, among the pixels that are not small.
double median_ratio(std::span<const double> results, std::span<const double> pixels, double least) {
  std::vector<double> ratios;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const double ratio = results[i] / pixels[i];
    if (std::abs(pixels[i]) >= least && std::isfinite(ratio)) ratios.push_back(ratio);
  }
  std::ranges::sort(ratios);
  return ratios.empty() ? 1 : ratios[ratios.size() / 2];
}

std::vector<double> packed(std::span<const double> bytes, bool has_sign) {
  std::vector<double> words(bytes.size() / pixel_bytes);
  for (std::size_t i = 0; i < words.size() * pixel_bytes; ++i) {
    const double byte = std::round(bytes[i]);
    const bool is_negative = has_sign && i % 4 == 3 && byte >= 128;
    words[i / 4] += std::ldexp(is_negative ? byte - 256 : byte, 8 * static_cast<int>(i % 4));
  }
  return words;
}

}  // namespace

std::vector<Mistake> filter_mistakes(const FilterProblem& problem, const Stencil& right) {
  const auto known = FilterCatalogue(problem, right).all();
  std::vector<Mistake> all;
  for (const StencilMistake& mistake : *known) all.push_back(made_in(right, mistake, known));
  return all;
}

std::vector<Mistake> centre_only_mistakes(const FilterProblem& problem, const Stencil& right,
                                          const Arrays& inputs, const Block& block,
                                          std::span<const double> shortfalls) {
  if (problem.radius == 0) return {};
  Expected expected;
  stencil_reference(right, inputs)->evaluate(block, Tolerance::worst_case, expected);
  const Extent whole{1, right.height, right.width * right.channels};
  std::vector<double> results;
  std::vector<double> pixels;
  for (std::uint64_t at = 0; at < block.size(); ++at) {
    results.push_back(expected.values[at] - shortfalls[at]);
    pixels.push_back(
        inputs.at("image").get(whole.index(block, at / block.columns, at % block.columns)));
  }
  const auto others = FilterCatalogue(problem, right).all();
  const bool has_bytes = right.channels > 1;
  const double total = median_ratio(results, pixels, has_bytes ? 64 : 0);
  if (total == 0) return {};
  std::vector guesses{made_in(right, centre_only(total, has_bytes ? 1 : 0), others)};
  for (const bool has_sign : {true, false}) {
    if (!has_bytes) break;
    // What the weights add up to shows in whole words then, and not in bytes.
    const double of_words =
        median_ratio(packed(results, has_sign), packed(pixels, has_sign), 0x1p16);
    if (of_words == 0) continue;
    guesses.push_back(
        made_in(right, packed_pixels(has_sign),
                std::make_shared<const StencilMistakes>(1, centre_only(of_words, 0))));
  }
  return guesses;
}

std::vector<float> shader_taps(const Stencil& stencil) {
  std::vector<float> taps = stencil.weights();
  for (std::uint64_t i = 0; i <= stencil.columns; ++i) taps.push_back(taps[i]);
  return taps;
}

}  // namespace onegpu::app
