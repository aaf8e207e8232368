// The reference's decoders against ggml's own, which scripts/block_facts.py runs on these bytes.
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <map>
#include <random>
#include <vector>

#include "ops/quantised/block_format.hpp"

namespace onegpu::app::test {
namespace {

std::vector<float> weights_of_random_bytes(DType type) {
  constexpr std::uint64_t blocks = 1024;
  Array bytes(DType::u8, {blocks * size_of(type)});
  std::minstd_rand random;
  for (std::byte& byte : bytes.bytes()) byte = static_cast<std::byte>(random() >> 8);
  std::vector<float> weights(blocks * traits(type).block_elements);
  read_weights(bytes, type, 0, weights.size(), weights.data());
  return weights;
}

/// FNV-1a, with all NaNs alike.
std::uint64_t digest_of(const std::vector<float>& weights) {
  std::uint64_t state = 0xcbf29ce484222325;
  for (const float weight : weights) {
    std::uint32_t bits = std::isnan(weight) ? 0x7fc00000 : std::bit_cast<std::uint32_t>(weight);
    for (int i = 0; i < 4; ++i, bits >>= 8) state = (state ^ (bits & 0xff)) * 0x100000001b3;
  }
  return state;
}

TEST(BlockDecoders, GiveTheBitsThatGgmlGivesForRandomBytes) {
  const std::map<DType, std::uint64_t> by_ggml{
#include "block_digests.inc"
  };
  EXPECT_EQ(by_ggml.size(), block_type_count);
  for (const auto& [type, digest] : by_ggml) {
    EXPECT_EQ(digest_of(weights_of_random_bytes(type)), digest) << name(type);
  }
}

}  // namespace
}  // namespace onegpu::app::test
