// The one source of random numbers. It is part of the promise that a seed gives the same data on
// every machine, so nothing here may change.
#pragma once

#include <cstdint>
#include <string_view>

namespace onegpu::app {

/// Number `index` of the SplitMix64 sequence that starts from `key`.
constexpr std::uint64_t random_bits(std::uint64_t key, std::uint64_t index) {
  std::uint64_t bits = key + (index + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/// The key of a named sequence, such as a tensor's.
constexpr std::uint64_t random_key(std::uint64_t seed, std::string_view name) {
  for (const char letter : name) seed = random_bits(seed, static_cast<unsigned char>(letter));
  return seed;
}

}  // namespace onegpu::app
