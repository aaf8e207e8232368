// Memory that holds a tensor in a wider type than the problem's, and shows it in the problem's.
// So poison, guard zones and the check know nothing of the wider type.
#pragma once

#include "native/driver.hpp"

namespace onegpu::app {

class WidenedMemory final : public Memory {
 public:
  /// `bytes` counts those that it shows.
  WidenedMemory(const Driver& driver, DType shown, WiderType stored, std::uint64_t bytes);

  [[nodiscard]] std::uint64_t size() const override { return memory_->size() / ratio_; }
  void write(std::span<const std::byte> data, std::uint64_t byte_offset) const override;
  /// Rounds to the nearest value, as a kernel's own store would.
  void read(std::span<std::byte> data, std::uint64_t byte_offset) const override;

  /// What to fill the stored bytes with, for a word of poison.
  [[nodiscard]] std::uint32_t stored_word(std::uint32_t poison_word) const;
  [[nodiscard]] Range stored_from(std::uint64_t byte_offset) const;

 private:
  [[nodiscard]] std::uint64_t widen(std::uint32_t bits) const;
  [[nodiscard]] std::uint32_t narrow(std::uint64_t bits) const;

  DType shown_;
  WiderType stored_;
  std::uint64_t width_;  ///< Of an element as it is shown.
  std::uint64_t ratio_;
  std::shared_ptr<const Memory> memory_;
};

/// The driver's own bytes from this offset on, whether or not the memory is widened.
Range stored_range(const Memory& memory, std::uint64_t byte_offset = 0);

}  // namespace onegpu::app
