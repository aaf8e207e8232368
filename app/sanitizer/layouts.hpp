// The values of a module's constants after specialization, and the sizes of its types.
#pragma once

#include <cstdint>
#include <map>

#include "sanitizer/module.hpp"

namespace onegpu::app::sanitizer {

/// Sizes are in bytes. A type without a declared layout, as most shared memory has, counts as
/// packed. Each method throws NotFollowed for what it cannot work out.
class Layouts {
 public:
  /// Both must outlive it.
  Layouts(const Module& module, const std::map<std::uint32_t, std::uint32_t>& specialization)
      : module_(module), specialization_(specialization) {}

  /// Of an integer or a boolean.
  [[nodiscard]] std::uint32_t constant(Id id) const;

  [[nodiscard]] std::uint32_t size(Id type) const;
  /// These two are for arrays, vectors and matrices.
  [[nodiscard]] std::uint32_t length(Id type) const;
  [[nodiscard]] std::uint32_t stride(Id type) const;
  [[nodiscard]] std::uint32_t offset(Id structure, std::uint32_t member) const;

 private:
  [[nodiscard]] std::uint32_t expression(const Instruction& operation) const;

  const Module& module_;
  const std::map<std::uint32_t, std::uint32_t>& specialization_;
  mutable int depth_ = 0;  ///< Of the calls within each other.
};

}  // namespace onegpu::app::sanitizer
