#include "ops/filter/stencil.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <optional>
#include <utility>

#include "onegpu/detail/rounding.hpp"
#include "ops/epilogue.hpp"

namespace onegpu::app {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr float smallest_f32 = std::numeric_limits<float>::min();
constexpr float unknown = std::numeric_limits<float>::quiet_NaN();
constexpr std::uint64_t alpha = 3;

/// The position inside that stands for this one; none if a zero does. It steps from edge to edge,
/// unlike the kernels' arithmetic, so that the two share no mistake.
std::optional<std::int64_t> source_of(std::int64_t position, std::int64_t size, Border border) {
  while (position < 0 || position >= size) {
    if (border == Border::zero) return {};
    if (border == Border::clamp || border == Border::skip || size == 1) {
      return position < 0 ? 0 : size - 1;
    }
    if (border == Border::wrap) {
      position += position < 0 ? size : -size;
    } else {
      position = position < 0 ? -position : 2 * (size - 1) - position;
    }
  }
  return position;
}

/// A device may take a subnormal for zero, so it counts as so large that the bound covers that.
float magnitude_of(float value) {
  const float magnitude = std::abs(value);
  return magnitude > 0 && magnitude < smallest_f32 ? smallest_f32 * 0x1p20F : magnitude;
}

float presence_of(float value) { return value == 0 ? 0 : 1; }

/// Adds the taps of one row in rising order, `step` apart, to each of `count` sums.
template <typename T, typename In, typename Transform>
void add_taps(T* sums, std::uint64_t count, const In* values, std::uint64_t step,
              std::span<const float> weights, Transform transform) {
  for (const float weight : weights) {
    const T factor = transform(weight);
    for (std::uint64_t i = 0; i < count; ++i) sums[i] += factor * values[i];
    values += step;
  }
}

class StencilReference final : public Reference {
 public:
  StencilReference(Stencil stencil, const Arrays& inputs)
      : s_(std::move(stencil)), inputs_(inputs), image_(inputs.at("image")) {}

  void evaluate(const Block& block, Tolerance tolerance, Expected& expected) override {
    gather(block);
    const bool exact = tolerance == Tolerance::none;
    if (exact) {
      const auto textbook = sums<float>(patch_, std::identity());
      values_.assign(textbook.begin(), textbook.end());
    } else {
      values_ = sums<double>(patch_, std::identity(), s_.slips.rounds_twice);
      bound(tolerance);
    }
    if (s_.slips.packs && !exact) finish_packed_pixels();
    if (s_.channels > 1) finish_bytes(exact);
    if (s_.slips.rows_run_on && !exact) excuse_unknown();
    if (s_.border == Border::skip) keep_margins(block, exact);
    cut_out(block, values_, expected.values);
    if (exact) return;
    cut_out(block, bounds_, expected.bounds);
    expected.magnitudes.clear();
    // The error of a byte is that of its rounding, and says nothing of the sum.
    if (s_.channels == 1) cut_out(block, magnitudes_, expected.magnitudes);
  }

 private:
  /// The whole pixels of the block and all their taps, as one dense patch.
  void gather(const Block& block) {
    const std::uint64_t first = block.column / s_.channels;
    const std::uint64_t pixels = divide_up(block.column + block.columns, s_.channels) - first;
    rows_ = block.rows;
    length_ = pixels * s_.channels;
    patch_length_ = (pixels + s_.columns - 1) * s_.channels;
    patch_.assign((rows_ + s_.rows - 1) * patch_length_, 0);
    const auto top = static_cast<std::int64_t>(block.row - s_.above);
    const auto left = static_cast<std::int64_t>(first - s_.before);
    for (std::int64_t i = 0; std::cmp_less(i, rows_ + s_.rows - 1); ++i) {
      const auto height = static_cast<std::int64_t>(s_.height);
      const auto y = s_.slips.flat_index ? top + i : source_of(top + i, height, s_.border);
      if (y) gather_row(*y, left, &patch_[i * patch_length_]);
    }
    for (std::uint64_t i = alpha; s_.slips.packs_signed && i < patch_.size(); i += s_.channels) {
      if (patch_[i] >= 128) patch_[i] -= 256;
    }
  }

  void gather_row(std::int64_t y, std::int64_t left, float* out) const {
    const auto width = static_cast<std::int64_t>(s_.width);
    const std::int64_t end = left + static_cast<std::int64_t>(patch_length_ / s_.channels);
    for (std::int64_t x = left; x < end;) {
      const std::int64_t count = x >= 0 && x < width ? std::min(end, width) - x : 1;
      const bool runs_on = s_.slips.rows_run_on || s_.slips.flat_index;
      const auto source = runs_on ? x : source_of(x, width, s_.border);
      const std::int64_t pixel = y * width + source.value_or(0);
      if (pixel < 0 || std::cmp_greater_equal(pixel, s_.width * s_.height)) {
        std::fill_n(out, s_.channels, s_.slips.flat_index ? 0 : unknown);
      } else if (source) {
        image_.read(pixel * s_.channels, 1, count * s_.channels, out);
      }
      out += count * s_.channels;
      x += count;
    }
  }

  /// Each sum starts at +0 and takes its terms in rising order, so with T = float this is the
  /// textbook loop.
  template <typename T, typename Transform>
  std::vector<T> sums(const std::vector<float>& patch, Transform transform,
                      bool round_rows = false) const {
    std::vector<T> result(rows_ * length_);
    if (s_.down.empty()) {
      for (std::uint64_t i = 0; i < rows_; ++i) {
        for (std::uint64_t row = 0; row < s_.rows; ++row) {
          add_taps(&result[i * length_], length_, &patch[(i + row) * patch_length_], s_.channels,
                   std::span(s_.across).subspan(row * s_.columns, s_.columns), transform);
        }
      }
      return result;
    }
    std::vector<T> row_sums((rows_ + s_.rows - 1) * length_);
    for (std::uint64_t i = 0; i < rows_ + s_.rows - 1; ++i) {
      add_taps(&row_sums[i * length_], length_, &patch[i * patch_length_], s_.channels, s_.across,
               transform);
    }
    for (std::uint64_t i = 0; round_rows && i < row_sums.size(); ++i) {
      // The weights of a box add up to a little less than 1, where a kernel divides.
      row_sums[i] =
          s_.slips.truncates ? std::floor(row_sums[i] + T{0x1p-10}) : std::nearbyint(row_sums[i]);
    }
    for (std::uint64_t i = 0; i < rows_; ++i) {
      add_taps(&result[i * length_], length_, &row_sums[i * length_], length_, s_.down, transform);
    }
    return result;
  }

  template <typename Transform>
  std::vector<double> transformed_sums(Transform transform) const {
    std::vector<float> patch(patch_.size());
    std::ranges::transform(patch_, patch.begin(), transform);
    return sums<double>(patch, transform);
  }

  /// What any order of the sum can lose, also where additions truncate. The spare terms are for
  /// weights that were multiplied out, or separated into factors.
  void bound(Tolerance tolerance) {
    constexpr double spare_terms = 8;
    magnitudes_ = transformed_sums(magnitude_of);
    if (tolerance == Tolerance::probe) {
      bounds_ = transformed_sums(presence_of);
    } else {
      bounds_.assign(values_.size(), static_cast<double>(s_.rows * s_.columns));
    }
    for (std::uint64_t i = 0; i < bounds_.size(); ++i) {
      const double terms = bounds_[i] + spare_terms;
      bounds_[i] = 2 * terms * (unit_roundoff * magnitudes_[i] + smallest_f32);
      if (magnitudes_[i] + bounds_[i] > std::numeric_limits<float>::max()) bounds_[i] = infinity;
    }
  }

  /// Joins the sums of each pixel's bytes to that of its word. Rounding leaves the low bytes open.
  void finish_packed_pixels() {
    for (std::uint64_t first = 0; first < values_.size(); first += s_.channels) {
      double word = 0;
      double error = 2;
      for (int byte = 0; byte < 4; ++byte) {
        word += std::ldexp(values_[first + byte], 8 * byte);
        error += std::ldexp(magnitudes_[first + byte], 8 * byte - 20);
      }
      const bool fits = s_.slips.packs_signed ? std::abs(word) + error < 0x1p31
                                              : word >= 0 && word + error < 0x1p32;
      for (int byte = 0; byte < 4; ++byte) {
        const double least = std::floor(std::ldexp(word - error, -8 * byte));
        const bool is_known = fits && least == std::floor(std::ldexp(word + error, -8 * byte));
        values_[first + byte] = is_known ? least - 256 * std::floor(least / 256) : 0;
        bounds_[first + byte] = is_known ? 0 : infinity;
      }
    }
  }

  void finish_bytes(bool exact) {
    bool spoilt = false;
    for (std::uint64_t i = 0; i < values_.size(); ++i) {
      double& value = values_[i];
      const std::uint64_t channel = i % s_.channels;
      if (channel == alpha && (s_.keep_alpha || s_.set_alpha)) {
        const std::uint64_t own =
            (i / length_ + s_.above) * patch_length_ + s_.before * s_.channels + i % length_;
        value = s_.set_alpha ? static_cast<float>(*s_.set_alpha) : patch_[own];
        if (!exact) bounds_[i] = 0;
        continue;
      }
      if (exact) continue;  // The comparison rounds and saturates it.
      spoilt = (spoilt && channel > 0) || value < -0.5 || value > 255.5;
      if (s_.slips.overflows && spoilt) bounds_[i] = infinity;
      if (s_.slips.sums_in_bytes) {
        const auto taps = static_cast<double>(s_.rows * s_.columns);
        value = std::fmod(std::round(value * taps), 256) / taps;
        bounds_[i] += 0.5;
      }
      bounds_[i] += s_.slips.slack;
      value = std::clamp(value, 0.0, 255.0) - (s_.slips.truncates ? 0.5 : 0);
    }
  }

  /// A pixel that is skipped holds what the result held before.
  void keep_margins(const Block& block, bool exact) {
    const Array& before = inputs_.at("result");
    for (std::uint64_t i = 0; i < values_.size(); ++i) {
      const std::uint64_t y = block.row + i / length_;
      const std::uint64_t x = block.column / s_.channels + i % length_ / s_.channels;
      if (std::min(x, s_.width - 1 - x) >= s_.margin_x &&
          std::min(y, s_.height - 1 - y) >= s_.margin_y) {
        continue;
      }
      values_[i] = before.get((y * s_.width + x) * s_.channels + i % s_.channels);
      if (!exact) bounds_[i] = magnitudes_[i] = 0;
    }
  }

  /// What lies before and after the image's memory is not known, so any result can follow.
  void excuse_unknown() {
    for (std::uint64_t i = 0; i < values_.size(); ++i) {
      if (!std::isnan(values_[i])) continue;
      values_[i] = 0;
      bounds_[i] = infinity;
    }
  }

  /// From whole pixels to the block's own columns.
  void cut_out(const Block& block, const std::vector<double>& from, std::vector<double>& to) const {
    to.resize(block.size());
    for (std::uint64_t i = 0; i < block.rows; ++i) {
      std::copy_n(&from[i * length_ + block.column % s_.channels], block.columns,
                  &to[i * block.columns]);
    }
  }

  Stencil s_;
  const Arrays& inputs_;
  const Array& image_;
  std::uint64_t rows_ = 0, length_ = 0, patch_length_ = 0;
  std::vector<float> patch_;
  std::vector<double> values_, magnitudes_, bounds_;
};

}  // namespace

Stencil stencil_of(const FilterProblem& problem) {
  Stencil stencil{.width = problem.width,
                  .height = problem.height,
                  .channels = problem.pixel == Pixel::rgba8 ? 4U : 1U,
                  .border = problem.border,
                  .margin_x = problem.kernel_w / 2,
                  .margin_y = problem.kernel_h / 2,
                  .keep_alpha = problem.keep_alpha,
                  .set_alpha = problem.set_alpha,
                  .rows = problem.kernel_h,
                  .columns = problem.kernel_w,
                  .above = problem.kernel_h / 2,
                  .before = problem.kernel_w / 2,
                  .across = problem.weights};
  if (problem.kind != FilterKind::custom) {
    FilterFactors factors = filter_factors(problem).value_or(FilterFactors());
    stencil.across = std::move(factors.across);
    stencil.down = std::move(factors.down);
  }
  return stencil;
}

std::unique_ptr<Reference> stencil_reference(Stencil stencil, const Arrays& inputs) {
  return std::make_unique<StencilReference>(std::move(stencil), inputs);
}

}  // namespace onegpu::app
