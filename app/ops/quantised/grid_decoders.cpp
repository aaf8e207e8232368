#include "ops/quantised/grid_decoders.hpp"

#include <array>
#include <bit>
#include <charconv>
#include <span>
#include <string_view>
#include <vector>

#include "ops/quantised/decoders.hpp"

namespace onegpu::app {
namespace {

#include "ops/quantised/grids.inc"

using Bytes = const std::uint8_t*;

class Grid {
 public:
  /// `entries` has the rank among the `levels` of each of an entry's `width` weights.
  Grid(std::string_view entries, std::size_t width, const std::vector<float>& levels)
      : width_(width) {
    const unsigned ranks = 1U << (16 / width);
    for (; !entries.empty(); entries.remove_prefix(4)) {
      unsigned entry = 0;
      const std::string_view digits = entries.substr(0, 4);
      std::from_chars(digits.data(), digits.data() + digits.size(), entry, 16);
      for (std::size_t i = 0; i < width; ++i, entry /= ranks) {
        levels_.push_back(levels.at(entry % ranks));
      }
    }
  }

  [[nodiscard]] std::span<const float> operator[](std::size_t index) const {
    return std::span(levels_).subspan(index * width_, width_);
  }

 private:
  std::size_t width_;
  std::vector<float> levels_;
};

Grid iq2_grid(std::string_view entries) { return {entries, 8, {8, 25, 43}}; }

const Grid& iq1_grid() {
  static const Grid grid(iq1_s_entries, 8, {-1, 0, 1});
  return grid;
}

/// `count` bits from bit `first` on, of bytes that are one little-endian number.
unsigned bits_at(Bytes bytes, std::size_t first, std::size_t count) {
  unsigned bits = bytes[first / 8];
  if (first % 8 + count > 8) bits += 256 * bytes[first / 8 + 1];
  return (bits >> (first % 8)) % (1U << count);
}

/// Of eight signs, an even number is negative, so only seven are stored.
unsigned eight_signs(unsigned seven) { return seven + 128 * (std::popcount(seven) % 2); }

/// A part's scale is an odd multiple of the block's.
float odd_multiple(unsigned part, float scale) { return static_cast<float>(2 * part + 1) * scale; }

/// Bit i of `signs` says that weight i is negative.
void write_signed(std::span<const float> levels, unsigned signs, float scale, float* out) {
  for (std::size_t i = 0; i < levels.size(); ++i) {
    out[i] = scale * ((signs >> i) % 2 == 0 ? levels[i] : -levels[i]);
  }
}

/// The levels of iq1 are moved by an eighth, up or down.
void write_moved(unsigned index, bool down, float scale, float* out) {
  for (const float level : iq1_grid()[index]) *out++ = scale * (level + (down ? -0.125F : 0.125F));
}

}  // namespace

/// The scale, 64 indices, their ninth bits, 32 bytes of signs, a nibble of scale for each run.
void iq3_s(Bytes block, std::size_t run, float* out) {
  static const Grid grid(iq3_s_entries, 4, {1, 3, 5, 7, 9, 11, 13, 15});
  const float scale = odd_multiple(bits_at(block + 106, 4 * run, 4), half_at(block));
  for (std::size_t i = 8 * run; i < 8 * run + 8; ++i, out += 4) {
    const unsigned index = block[2 + i] + 256 * bits_at(block + 66, i, 1);
    write_signed(grid[index], bits_at(block + 74, 4 * i, 4), scale, out);
  }
}

/// The scale, 64 indices, and for each run four times seven signs and a nibble of scale.
void iq3_xxs(Bytes block, std::size_t run, float* out) {
  static const Grid grid(iq3_xxs_entries, 4, {4, 12, 20, 28, 36, 44, 52, 62});
  const Bytes rest = block + 66 + 4 * run;
  const float scale = odd_multiple(bits_at(rest, 28, 4), half_at(block) / 4);
  for (std::size_t i = 0; i < 8; ++i) {
    const unsigned signs = eight_signs(bits_at(rest, i / 2 * 7, 7)) >> (i % 2 * 4);
    write_signed(grid[block[2 + 8 * run + i]], signs, scale, out + 4 * i);
  }
}

/// The scale, 32 indices, 32 bytes of signs, the indices' top two bits, 16 nibbles of scale.
void iq2_s(Bytes block, std::size_t run, float* out) {
  static const Grid grid = iq2_grid(iq2_s_entries);
  for (std::size_t i = 4 * run; i < 4 * run + 4; ++i, out += 8) {
    write_signed(grid[block[2 + i] + 256 * bits_at(block + 66, 2 * i, 2)], block[34 + i],
                 odd_multiple(bits_at(block + 74, i / 2 * 4, 4), half_at(block) / 8), out);
  }
}

/// The scale, 32 times an index of nine bits and seven signs, 16 nibbles of scale.
void iq2_xs(Bytes block, std::size_t run, float* out) {
  static const Grid grid = iq2_grid(iq2_xs_entries);
  for (std::size_t i = 4 * run; i < 4 * run + 4; ++i, out += 8) {
    write_signed(grid[bits_at(block + 2, 16 * i, 9)],
                 eight_signs(bits_at(block + 2, 16 * i + 9, 7)),
                 odd_multiple(bits_at(block + 66, i / 2 * 4, 4), half_at(block) / 8), out);
  }
}

/// The scale, and for each run four indices, four times seven signs and a nibble of scale.
void iq2_xxs(Bytes block, std::size_t run, float* out) {
  static const Grid grid = iq2_grid(iq2_xxs_entries);
  const Bytes own = block + 2 + 8 * run;
  const float scale = odd_multiple(bits_at(own + 4, 28, 4), half_at(block) / 8);
  for (std::size_t i = 0; i < 4; ++i) {
    write_signed(grid[own[i]], eight_signs(bits_at(own + 4, 7 * i, 7)), scale, out + 8 * i);
  }
}

/// The scale, 32 indices, and for each run their top three bits, three of scale, and the move.
void iq1_s(Bytes block, std::size_t run, float* out) {
  const Bytes rest = block + 34 + 2 * run;
  const float scale = odd_multiple(bits_at(rest, 12, 3), half_at(block));
  for (std::size_t i = 0; i < 4; ++i) {
    write_moved(block[2 + 4 * run + i] + 256 * bits_at(rest, 3 * i, 3), bits_at(rest, 15, 1) != 0,
                scale, out + 8 * i);
  }
}

/// 32 indices; for each a nibble with its top bits and its move; four 16-bit numbers, each with the
/// three-bit scales of four parts, and a nibble of the block's scale.
void iq1_m(Bytes block, std::size_t run, float* out) {
  const float scale = iq1_m_scale(block + 48);
  for (std::size_t i = 4 * run; i < 4 * run + 4; ++i, out += 8) {
    const unsigned part_scale = bits_at(block + 48 + i / 8 * 2, i % 8 / 2 * 3, 3);
    write_moved(block[i] + 256 * bits_at(block + 32, 4 * i, 3),
                bits_at(block + 32, 4 * i + 3, 1) != 0, odd_multiple(part_scale, scale), out);
  }
}

}  // namespace onegpu::app
