#include "planning/slot.hpp"

namespace onegpu::planning {

void write_slots(std::span<const Slot> slots, Dispatch& dispatch) {
  std::vector<std::uint32_t>& constants = dispatch.kernel.constants;
  for (const Slot& slot : slots) {
    switch (slot.kind) {
      case Slot::Kind::constant:
        if (constants.size() <= slot.index) constants.resize(slot.index + 1);
        constants[slot.index] = static_cast<std::uint32_t>(slot.value);
        break;
      case Slot::Kind::address:
        dispatch.addresses.push_back({slot.index, slot.value});
        break;
      case Slot::Kind::word:
        dispatch.words.push_back(static_cast<std::uint32_t>(slot.value));
        break;
    }
  }
}

}  // namespace onegpu::planning
