// A tensor in device memory, with poison in its padding and in a guard zone on each side.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "accelerator/accelerator.hpp"
#include "arrays/tensor.hpp"

namespace onegpu::app {

/// The size of the buffer that holds the tensor. As a double, it cannot overflow.
double guarded_bytes(const Tensor& tensor);

/// It moves its data in pieces, so the host never holds a second copy of it.
class DeviceTensor {
 public:
  DeviceTensor(const Accelerator& device, Tensor tensor, bool guarded = true);

  [[nodiscard]] const Tensor& tensor() const { return tensor_; }
  /// Starts after the first guard zone, at a multiple of any device's alignment.
  [[nodiscard]] MemorySlice slice() const;

  /// Records poisoning all of it.
  void poison_all(Commands& commands) const;
  /// The buffer must be poisoned already.
  void write(const Array& array) const;

  /// Overwrites the element with this dense index.
  void set_bits(std::uint64_t index, std::uint32_t bits) const;
  /// Records copying all of it, guards included, to another of the same tensor.
  void copy_to(Commands& commands, const DeviceTensor& other) const;

  /// Also notes the padding and guards that have lost their poison.
  Array read();
  /// Whether the data has the bits of `array`, and the rest its poison.
  [[nodiscard]] bool holds(const Array& array) const;
  /// Notes each element that is not what write() left, or without an array, not poison.
  void check_unchanged(const Array* array);
  /// Notes the elements of the guard zones that have lost their poison.
  void check_guards();

  /// What has been noted since the last call, in words.
  std::optional<std::string> take_damage();

 private:
  struct Window;

  template <typename Visit>
  void each_window(Visit visit) const;
  template <typename Visit>
  void each_run(const Window& window, Visit visit) const;
  void fetch(Window& window) const;
  void compose(Window& window, const Array* array) const;
  void note_differences(const Window& actual, const Window& expected);
  [[nodiscard]] std::string place_of(std::uint64_t position) const;

  Tensor tensor_;
  std::uint64_t width_;  ///< Of an element, in bytes.
  Layout layout_;        ///< Counted from the start of the buffer.
  std::uint64_t front_guard_bytes_;
  std::shared_ptr<const Memory> buffer_;
  std::uint64_t damaged_ = 0, first_damaged_ = 0;
};

}  // namespace onegpu::app
