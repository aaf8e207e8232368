#include "native/widened_memory.hpp"

#include <bit>
#include <cstring>
#include <vector>

namespace onegpu::app {
namespace {

/// A signalling NaN as the others are, and two equal words, so that a fill can write it.
constexpr std::uint64_t f64_poison = 0xfff5a5a5'fff5a5a5;

std::uint64_t wide_poison(WiderType type) {
  return type == WiderType::f64 ? f64_poison : poison(DType::f32);
}

/// Element by element, each of which is the low bytes of an integer.
void convert(std::span<const std::byte> from, std::span<std::byte> to, std::uint64_t count,
             const auto& function) {
  const std::uint64_t from_width = count == 0 ? 0 : from.size() / count;
  const std::uint64_t to_width = count == 0 ? 0 : to.size() / count;
  for (std::uint64_t i = 0; i < count; ++i) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &from[i * from_width], from_width);
    bits = function(bits);
    std::memcpy(&to[i * to_width], &bits, to_width);
  }
}

}  // namespace

WidenedMemory::WidenedMemory(const Driver& driver, DType shown, WiderType stored,
                             std::uint64_t bytes)
    : shown_(shown),
      stored_(stored),
      width_(size_of(shown)),
      ratio_((stored == WiderType::f64 ? 8 : 4) / width_),
      memory_(driver.allocate(bytes * ratio_)) {}

std::uint64_t WidenedMemory::widen(std::uint32_t bits) const {
  if (is_floating(shown_) && bits == poison(shown_)) return wide_poison(stored_);
  const float value = decode(shown_, bits);
  if (stored_ == WiderType::f64) return std::bit_cast<std::uint64_t>(static_cast<double>(value));
  return encode(stored_ == WiderType::f32 ? DType::f32 : DType::s32, value);
}

std::uint32_t WidenedMemory::narrow(std::uint64_t bits) const {
  if (is_floating(shown_) && bits == wide_poison(stored_)) return poison(shown_);
  if (stored_ == WiderType::f64)
    return encode(shown_, static_cast<float>(std::bit_cast<double>(bits)));
  const DType stored = stored_ == WiderType::f32 ? DType::f32 : DType::s32;
  return encode(shown_, decode(stored, static_cast<std::uint32_t>(bits)));
}

void WidenedMemory::write(std::span<const std::byte> data, std::uint64_t byte_offset) const {
  std::vector<std::byte> wide(data.size() * ratio_);
  convert(data, wide, data.size() / width_,
          [this](std::uint64_t bits) { return widen(static_cast<std::uint32_t>(bits)); });
  memory_->write(wide, byte_offset * ratio_);
}

void WidenedMemory::read(std::span<std::byte> data, std::uint64_t byte_offset) const {
  std::vector<std::byte> wide(data.size() * ratio_);
  memory_->read(wide, byte_offset * ratio_);
  convert(wide, data, data.size() / width_, [this](std::uint64_t bits) { return narrow(bits); });
}

std::uint32_t WidenedMemory::stored_word(std::uint32_t poison_word) const {
  return static_cast<std::uint32_t>(widen(poison_word >> (32 - 8 * width_)));
}

Range WidenedMemory::stored_from(std::uint64_t byte_offset) const {
  return stored_range(*memory_, byte_offset * ratio_);
}

Range stored_range(const Memory& memory, std::uint64_t byte_offset) {
  if (const auto* widened = dynamic_cast<const WidenedMemory*>(&memory)) {
    return widened->stored_from(byte_offset);
  }
  return {memory.shared_from_this(), byte_offset, memory.size() - byte_offset};
}

}  // namespace onegpu::app
