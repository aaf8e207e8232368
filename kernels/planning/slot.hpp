// The members of a pass's interface. Each knows where it goes, so a struct of them can be written
// into a dispatch with no code of its own.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

#include "onegpu/plan.hpp"
#include "planning/limits.hpp"

namespace onegpu::planning {

struct Slot {
  enum class Kind : std::uint32_t { constant, address, word };
  Kind kind = Kind::word;
  std::uint32_t index = 0;  ///< A constant's id, or an address's operand.
  std::uint64_t value = 0;
};

/// A string as a template argument.
template <std::size_t Size>
struct SlotName {
  constexpr SlotName(const char (&name)[Size]) { std::copy_n(name, Size, text.begin()); }
  std::array<char, Size> text{};
};

template <std::uint32_t Id, SlotName Name>
struct ConstantSlot : Slot {
  ConstantSlot(std::uint64_t number) : Slot{Kind::constant, Id, word(Name.text.data(), number)} {}
  template <typename Enum, typename = std::enable_if_t<std::is_enum_v<Enum>>>
  ConstantSlot(Enum choice) : ConstantSlot(static_cast<std::uint64_t>(choice)) {}
  operator std::uint64_t() const { return value; }
};

template <SlotName Name>
struct WordSlot : Slot {
  WordSlot(std::uint64_t number = 0) : Slot{Kind::word, 0, word(Name.text.data(), number)} {}
};

struct RealSlot : Slot {
  RealSlot(float number = 0) : Slot{Kind::word, 0, std::bit_cast<std::uint32_t>(number)} {}
};

struct AddressSlot : Slot {
  AddressSlot(Address address = {}) : Slot{Kind::address, address.operand, address.offset} {}
};

void write_slots(std::span<const Slot> slots, Dispatch& dispatch);

/// Adds the constants and arguments of one struct of interfaces.hpp.
template <typename Interface>
void write(const Interface& values, Dispatch& dispatch) {
  write_slots(std::bit_cast<std::array<Slot, sizeof values / sizeof(Slot)>>(values), dispatch);
}

template <typename... Interfaces>
Dispatch make_dispatch(std::string shader, std::uint64_t workgroups, const Interfaces&... values) {
  // Not within the braces: if it threw there, GCC 12 would destroy the kernel twice.
  const std::uint32_t count = word("the number of workgroups", workgroups);
  Dispatch dispatch{.kernel = {std::move(shader)}, .workgroups = count};
  (write(values, dispatch), ...);
  return dispatch;
}

}  // namespace onegpu::planning
