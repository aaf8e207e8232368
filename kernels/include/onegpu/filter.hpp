// 2-D filtering of an image with weights that are centred on each pixel, and not flipped.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "onegpu/capabilities.hpp"
#include "onegpu/plan.hpp"

namespace onegpu {

enum class Pixel {
  rgba8,  ///< Four bytes, summed in f32 each, then rounded to nearest even and saturated.
  r32f,
};

enum class FilterKind { box, gaussian, custom };

/// What lies beyond the edges of a row `abcd`.
enum class Border {
  clamp,    ///< aa|abcd|dd
  zero,     ///< 00|abcd|00
  reflect,  ///< cb|abcd|cb
  wrap,     ///< cd|abcd|ab
  skip,     ///< Nothing: a pixel with a tap there is not written.
};

/// Along which a box or a Gaussian blurs: x is along each row, and y down each column.
enum class FilterAxis { both, x, y };

inline constexpr std::array<std::string_view, 2> pixel_names{"rgba8", "r32f"};
inline constexpr std::array<std::string_view, 3> filter_kind_names{"box", "gaussian", "custom"};
inline constexpr std::array<std::string_view, 5> border_names{"clamp", "zero", "reflect", "wrap",
                                                              "skip"};
inline constexpr std::array<std::string_view, 3> filter_axis_names{"both", "x", "y"};

inline constexpr std::uint64_t pixel_bytes = 4;
inline constexpr std::uint64_t max_filter_radius = 1024;

/// The result has the size, the type and the pitch of the image.
struct FilterProblem {
  std::uint64_t width = 0, height = 0;
  Pixel pixel = Pixel::rgba8;
  FilterKind kind = FilterKind::gaussian;
  std::uint64_t radius = 1;
  float sigma = 0;  ///< Of a Gaussian. 0 is 0.3 * (radius - 1) + 0.8.
  /// The odd numbers of rows and columns of custom weights. 0 is 2 * radius + 1.
  std::uint64_t kernel_h = 0, kernel_w = 0;
  std::vector<float> weights;  ///< Of a custom filter, row by row.
  Border border = Border::clamp;
  std::uint64_t pitch = 0;  ///< Bytes from one row to the next, a multiple of 4. 0 is dense.
  bool keep_alpha = false;  ///< Each pixel's fourth byte is copied, not filtered.
  std::optional<std::uint64_t> set_alpha;  ///< Each pixel's fourth byte is this, up to 255.
  FilterAxis axis = FilterAxis::both;

  bool operator==(const FilterProblem&) const = default;
};

/// The problem with its sigma, kernel size and pitch filled in; a custom filter's radius becomes
/// that of its longer side, and its weights may still be empty. Throws InvalidArgument.
FilterProblem resolve(const FilterProblem& problem);

/// Weights as a product: the one in row i and column j is down[i] * across[j].
struct FilterFactors {
  std::vector<float> across, down;
};

/// Custom weights are separable if factors give each of them within this share of its size.
inline constexpr double separable_tolerance = 0x1p-21;

/// The weights of a box or a Gaussian, with the same bits on every host; the factors of custom
/// weights if they are separable. Throws InvalidArgument.
std::optional<FilterFactors> filter_factors(const FilterProblem& problem);

/// Its operands are image and result. Throws InvalidArgument or Unsupported.
Plan plan(const FilterProblem& problem, const Capabilities& device,
          const KernelOptions& options = {});

std::vector<VariantInfo> filter_variants(const Capabilities& device);

/// The variants that take the problem on a device that has all they need. Throws InvalidArgument.
std::vector<std::string> variants_taking(const FilterProblem& problem,
                                         const KernelOptions& options);

}  // namespace onegpu
