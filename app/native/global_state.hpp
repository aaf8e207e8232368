// A kernel could keep its result in a global variable, and skip its work in the timed calls.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "native/steps.hpp"

namespace onegpu::app {

/// What the global variables of a module held when this was made.
class GlobalState {
 public:
  explicit GlobalState(const Module& module) {
    for (const Range& variable : module.globals())
      first_.emplace_back(variable, content_of(variable));
  }

  /// The copies that put it back. Tables, and counters that clear themselves, need none.
  [[nodiscard]] std::vector<Copy> undoing(const Driver& driver) const {
    std::vector<Copy> copies;
    for (const auto& [variable, content] : first_) {
      if (content_of(variable) == content) continue;
      const std::shared_ptr<const Memory> kept = driver.allocate(variable.bytes);
      kept->write(content, 0);
      copies.push_back({{kept, 0, variable.bytes}, variable});
    }
    return copies;
  }

 private:
  static std::vector<std::byte> content_of(const Range& variable) {
    std::vector<std::byte> content(variable.bytes);
    variable.memory->read(content, variable.offset);
    return content;
  }

  std::vector<std::pair<Range, std::vector<std::byte>>> first_;
};

}  // namespace onegpu::app
