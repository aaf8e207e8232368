// Values as a kernel gets them in a block: push constants, a uniform block, or a struct.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace onegpu::app {

struct Words {
  std::vector<std::uint32_t> words;
  /// By the index of their low word, the buffers whose addresses are still to be added.
  std::map<std::size_t, std::string> addresses;

  [[nodiscard]] std::vector<std::uint32_t> with_addresses(
      const std::function<std::uint64_t(const std::string& buffer)>& address_of) const {
    std::vector<std::uint32_t> whole = words;
    for (const auto& [low, buffer] : addresses) {
      const std::uint64_t added = std::uint64_t{whole[low + 1]} << 32 | whole[low];
      const std::uint64_t address = address_of(buffer) + added;
      whole[low] = static_cast<std::uint32_t>(address);
      whole[low + 1] = static_cast<std::uint32_t>(address >> 32);
    }
    return whole;
  }
};

}  // namespace onegpu::app
