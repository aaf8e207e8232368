#include "verify/digest.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <bit>
#include <limits>
#include <vector>

#include "onegpu/detail/parallel.hpp"
#include "onegpu/detail/rounding.hpp"

namespace onegpu::app {
namespace {

static_assert(std::endian::native == std::endian::little);

/// Pieces are hashed apart, so that all cores can help.
constexpr std::uint64_t piece_bytes = std::uint64_t{1} << 20;

template <typename Bits>
std::uint64_t hash_with_one_nan(std::span<const std::byte> piece, DType element) {
  using Float = std::numeric_limits<float>;
  const auto infinity = static_cast<Bits>(encode(element, Float::infinity()));
  const auto nan = static_cast<Bits>(encode(element, Float::quiet_NaN()));
  constexpr Bits magnitude = std::numeric_limits<Bits>::max() >> 1;
  std::vector<Bits> values(piece.size() / sizeof(Bits));
  std::memcpy(values.data(), piece.data(), piece.size());
  for (Bits& bits : values) bits = (bits & magnitude) > infinity ? nan : bits;
  return XXH3_64bits(values.data(), piece.size());
}

std::uint64_t hash_piece(std::span<const std::byte> piece, DType element) {
  if (is_integer(element)) return XXH3_64bits(piece.data(), piece.size());
  return element == DType::f32 ? hash_with_one_nan<std::uint32_t>(piece, element)
                               : hash_with_one_nan<std::uint16_t>(piece, element);
}

void append_hashes(const Array& array, std::vector<std::uint64_t>& hashes) {
  const auto bytes = array.bytes();
  const std::size_t first = hashes.size();
  hashes.resize(first + divide_up(bytes.size(), piece_bytes));
  parallel_ranges(bytes.size(), piece_bytes, [&](std::uint64_t begin, std::uint64_t end) {
    hashes[first + begin / piece_bytes] =
        hash_piece(bytes.subspan(begin, end - begin), array.element());
  });
}

std::string hash_of_hashes(const std::vector<std::uint64_t>& hashes) {
  return fmt::format("{:016x}", XXH3_64bits(hashes.data(), hashes.size() * sizeof(std::uint64_t)));
}

}  // namespace

std::string digest(const Array& array) {
  std::vector<std::uint64_t> hashes;
  append_hashes(array, hashes);
  return hash_of_hashes(hashes);
}

std::string digest(const Arrays& arrays) {
  std::vector<std::uint64_t> hashes;
  for (const auto& [name, array] : arrays) append_hashes(array, hashes);
  return hash_of_hashes(hashes);
}

}  // namespace onegpu::app
