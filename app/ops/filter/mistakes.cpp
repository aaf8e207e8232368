#include "ops/filter/mistakes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace onegpu::app {
namespace {

class Catalogue {
 public:
  Catalogue(const FilterProblem& problem, const Stencil& right) : p_(problem), right_(right) {}

  std::vector<MistakenStencil> all() {
    add_borders();
    add_extra_taps();
    if (p_.kind == FilterKind::custom) {
      add_misread_weights();
    } else {
      add_lost_passes();
    }
    if (p_.pixel == Pixel::rgba8) add_byte_slips();
    return std::move(known_);
  }

 private:
  template <typename Change>
  void add(std::string pattern, std::string explanation, Change change) {
    known_.push_back({std::move(pattern), std::move(explanation), right_});
    change(known_.back().stencil);
  }

  void add_slip(std::string pattern, std::string explanation, Slip slip) {
    add(std::move(pattern), std::move(explanation), [&](Stencil& s) { s.slip = slip; });
  }

  void add_borders() {
    for (std::size_t i = 0; i < border_names.size(); ++i) {
      if (static_cast<Border>(i) == p_.border) continue;
      add("wrong-border",
          fmt::format("the result is that of the border '{}', not '{}'", border_names.at(i),
                      border_names.at(static_cast<std::size_t>(p_.border))),
          [&](Stencil& s) { s.border = static_cast<Border>(i); });
    }
    if (p_.pitch != p_.width * pixel_bytes) return;
    add_slip("rows-wrap",
             "taps beyond the left and right edges took pixels of the neighbouring rows: the "
             "column is not checked before it goes into the index",
             Slip::rows_run_on);
  }

  /// The weights that a tap after the last gets: from the table, or from the formula, with the sum
  /// of the weights taken before or after it.
  [[nodiscard]] std::vector<std::vector<float>> longer_factors() const {
    const auto distance = static_cast<float>(p_.radius + 1);
    const float decay =
        p_.sigma == 0 ? 1 : std::exp(-distance * distance / 2 / p_.sigma / p_.sigma);
    std::vector<std::vector<float>> longer;
    for (const float last : {right_.across.front(), right_.across[p_.radius] * decay}) {
      for (const float total : {1.0F, 1 + last}) {
        longer.push_back(right_.across);
        longer.back().push_back(last);
        for (float& weight : longer.back()) weight /= total;
      }
    }
    return longer;
  }

  void lengthen_grid(Stencil& s) const {
    const std::vector<float> taps = shader_taps(right_);
    s.across.clear();
    for (std::uint64_t i = 0; i < s.rows * s.columns; ++i) {
      s.across.push_back(taps[i / s.columns * right_.columns + i % s.columns]);
    }
  }

  void add_extra_taps() {
    constexpr std::array where{"", "along the rows", "down the columns", "on both axes"};
    const bool grid = right_.down.empty();
    for (const auto& factors : grid ? std::vector<std::vector<float>>(1) : longer_factors()) {
      for (std::uint64_t axes = 1; axes < where.size(); ++axes) {
        add("one-tap-too-many",
            fmt::format("the sum {} takes one tap after its last, as with <= in place of <",
                        where.at(axes)),
            [&](Stencil& s) {
              s.columns += axes % 2;
              s.rows += axes / 2;
              if (grid) return lengthen_grid(s);
              if (axes % 2 == 1) s.across = factors;
              if (axes / 2 == 1) s.down = factors;
            });
      }
    }
    if (grid || p_.radius == 0) return;
    for (std::uint64_t axes = 1; axes < where.size(); ++axes) {
      add("one-tap-too-few", fmt::format("the sum {} lacks its last tap", where.at(axes)),
          [&](Stencil& s) {
            if (axes % 2 == 1) s.across.back() = 0;
            if (axes / 2 == 1) s.down.back() = 0;
          });
    }
  }

  void add_lost_passes() {
    std::vector<float> identity(right_.columns);
    identity[p_.radius] = 1;
    add("column-pass-reads-image",
        "only the columns are filtered: the column pass read the original image, not the row "
        "pass's result",
        [&](Stencil& s) { s.across = identity; });
    add("column-pass-missing", "only the rows are filtered",
        [&](Stencil& s) { s.down = identity; });
  }

  void add_misread_weights() {
    add("weights-flipped", "the weights were turned by 180 degrees",
        [](Stencil& s) { std::ranges::reverse(s.across); });
    add("weights-transposed", "the weights were read column by column", [&](Stencil& s) {
      for (std::uint64_t i = 0; i < s.across.size(); ++i) {
        s.across[i] = right_.across[i % s.columns * s.rows + i / s.columns];
      }
    });
  }

  void add_byte_slips() {
    add(p_.keep_alpha ? "alpha-filtered" : "alpha-kept",
        p_.keep_alpha ? "alpha was filtered, but keep_alpha is set"
                      : "alpha was copied, but keep_alpha is not set",
        [](Stencil& s) { s.keep_alpha = !s.keep_alpha; });
    add_slip("truncated", "sums were cut down to bytes, not rounded to the nearest",
             Slip::truncates);
    if (p_.kind == FilterKind::custom) {
      return add_slip("byte-overflow", "sums beyond 0..255 overflowed their byte: saturate them",
                      Slip::overflows);
    }
    add_slip("rounded-twice", "the row pass's result was rounded to bytes", Slip::rounds_twice);
    if (p_.kind != FilterKind::box) return;
    add_slip("byte-overflow", "the taps were added up in a byte, which overflowed",
             Slip::sums_in_bytes);
  }

  const FilterProblem& p_;
  const Stencil& right_;
  std::vector<MistakenStencil> known_;
};

/// One axis of the image, cut into tiles.
struct Cuts {
  std::uint64_t size, radius, tile;

  /// Whether a tap of this position lies outside its tile or the image.
  [[nodiscard]] bool near(std::uint64_t position) const {
    const std::uint64_t start = position / tile * tile;
    return position < start + radius || position + radius >= std::min(start + tile, size);
  }
};

/// The usual ones that leave some pixels clear of their seams; first the image as one tile.
std::vector<Cuts> tilings(std::uint64_t size, std::uint64_t radius) {
  std::vector<Cuts> all{{size, radius, size}};
  for (const std::uint64_t tile : {512, 256, 128, 96, 64, 48, 32, 24, 16, 12, 8, 4}) {
    if (tile < size && tile > 2 * radius && radius > 0) all.push_back({size, radius, tile});
  }
  return all;
}

std::string seams_text(const Cuts& x, const Cuts& y) {
  std::vector<std::string> parts;
  if (x.tile < x.size) parts.push_back(fmt::format("{} columns", x.tile));
  if (y.tile < y.size) parts.push_back(fmt::format("{} rows", y.tile));
  return fmt::format(
      "only the pixels beside seams every {} are wrong: their tiles lack the neighbours' pixels",
      fmt::join(parts, " and "));
}

}  // namespace

std::vector<MistakenStencil> mistaken_stencils(const FilterProblem& problem, const Stencil& right) {
  return Catalogue(problem, right).all();
}

std::vector<Region> filter_regions(const FilterProblem& problem) {
  const auto across = tilings(problem.width, problem.kernel_w / 2);
  const auto down = tilings(problem.height, problem.kernel_h / 2);
  std::vector<Region> regions{
      {"side-borders", "only the pixels with taps beyond the left or right edge are wrong",
       [x = across.front()](std::uint64_t i) { return x.near(i % x.size); }}};
  for (const Cuts& y : down) {
    for (const Cuts& x : across) {
      const bool whole = x.tile == x.size && y.tile == y.size;
      regions.push_back(
          {whole ? "border" : "missing-halo",
           whole ? "only the pixels with taps beyond the image are wrong" : seams_text(x, y),
           [x, y](std::uint64_t i) { return x.near(i % x.size) || y.near(i / x.size); }});
    }
  }
  return regions;
}

std::vector<float> shader_taps(const Stencil& stencil) {
  std::vector<float> taps = stencil.across;
  for (std::uint64_t i = 0; i <= stencil.columns; ++i) taps.push_back(taps[i]);
  return taps;
}

}  // namespace onegpu::app
