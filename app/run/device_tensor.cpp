#include "run/device_tensor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include "model/text.hpp"
#include "onegpu/detail/rounding.hpp"
#include "verify/marks.hpp"

namespace onegpu::app {
namespace {

constexpr std::uint64_t guard_bytes = 16384;
constexpr std::uint64_t window_bytes = std::uint64_t{4} << 20;

/// Long enough that a row too many begins inside it.
std::uint64_t rear_guard_bytes(const Tensor& tensor) {
  const Layout& layout = tensor.layout;
  const std::uint64_t gap = layout.row_stride - std::min(layout.row_stride, layout.columns);
  return guard_bytes + std::min(gap, window_bytes) * size_of(tensor.element);
}

std::uint32_t poison_word(const Tensor& tensor) {
  if (tensor.blocks) return ~0U;  // The scale of such a block is NaN, or in mxfp4 overflows.
  const DType element = tensor.element;
  std::uint32_t word = poison(element);
  for (std::uint64_t bits = 8 * size_of(element); bits < 32; bits *= 2) word |= word << bits;
  return word;
}

/// The first of the items at start + i * stride, each `length` long, that ends after `position`.
std::uint64_t first_ending_after(std::uint64_t position, std::uint64_t start, std::uint64_t length,
                                 std::uint64_t stride) {
  return position < start + length || stride == 0 ? 0 : (position - start - length) / stride + 1;
}

}  // namespace

/// The elements of the buffer from `begin` up to `end`, on the host.
struct DeviceTensor::Window {
  std::uint64_t begin = 0, end = 0;
  std::vector<std::uint32_t> words;

  std::span<std::byte> bytes() { return std::as_writable_bytes(std::span(words)); }
  [[nodiscard]] std::span<const std::byte> bytes() const { return std::as_bytes(std::span(words)); }
};

double guarded_bytes(const Tensor& tensor) {
  return static_cast<double>(tensor.layout.end()) * static_cast<double>(size_of(tensor.element)) +
         static_cast<double>(guard_bytes + rear_guard_bytes(tensor) + 16);
}

DeviceTensor::DeviceTensor(const Accelerator& device, Tensor tensor, bool guarded)
    : tensor_(std::move(tensor)),
      width_(size_of(tensor_.element)),
      layout_(tensor_.layout),
      front_guard_bytes_(guarded ? guard_bytes : 0),
      buffer_(device.allocate_for(
          tensor_, guarded ? static_cast<std::uint64_t>(guarded_bytes(tensor_)) / 16 * 16
                           : round_up(layout_.end() * width_, 4))) {
  layout_.offset += front_guard_bytes_ / width_;
}

MemorySlice DeviceTensor::slice() const { return {buffer_, front_guard_bytes_}; }

template <typename Visit>
void DeviceTensor::each_window(Visit visit) const {
  Window window;
  for (std::uint64_t start = 0; start < buffer_->size(); start += window_bytes) {
    window.begin = start / width_;
    window.end = std::min(start + window_bytes, buffer_->size()) / width_;
    visit(window);
  }
}

/// Calls `visit(in_window, in_array, count)`, all in bytes, for each run of data in the window.
template <typename Visit>
void DeviceTensor::each_run(const Window& window, Visit visit) const {
  const Layout& l = layout_;
  const std::uint64_t plane_length = (l.rows - 1) * l.row_stride + l.columns;
  for (std::uint64_t plane =
           first_ending_after(window.begin, l.offset, plane_length, l.plane_stride);
       plane < l.planes && l.row_start(plane, 0) < window.end; ++plane) {
    for (std::uint64_t row =
             first_ending_after(window.begin, l.row_start(plane, 0), l.columns, l.row_stride);
         row < l.rows && l.row_start(plane, row) < window.end; ++row) {
      const std::uint64_t start = l.row_start(plane, row);
      const std::uint64_t begin = std::max(start, window.begin);
      const std::uint64_t end = std::min(start + l.columns, window.end);
      if (begin >= end) continue;
      visit((begin - window.begin) * width_,
            ((plane * l.rows + row) * l.columns + begin - start) * width_, (end - begin) * width_);
    }
  }
}

void DeviceTensor::fetch(Window& window) const {
  window.words.resize((window.end - window.begin) * width_ / 4);
  buffer_->read(window.bytes(), window.begin * width_);
}

void DeviceTensor::compose(Window& window, const Array* array) const {
  window.words.assign((window.end - window.begin) * width_ / 4, poison_word(tensor_));
  if (array == nullptr) return;
  each_run(window, [&](std::uint64_t in_window, std::uint64_t in_array, std::uint64_t count) {
    std::memcpy(&window.bytes()[in_window], &array->bytes()[in_array], count);
  });
}

void DeviceTensor::poison_all(Commands& commands) const {
  commands.fill(*buffer_, poison_word(tensor_));
}

void DeviceTensor::write(const Array& array) const {
  each_window([&](Window& window) {
    bool has_data = false;
    each_run(window, [&](auto... /*run*/) { has_data = true; });
    if (!has_data) return;
    compose(window, &array);
    buffer_->write(window.bytes(), window.begin * width_);
  });
}

void DeviceTensor::set_bits(std::uint64_t index, std::uint32_t bits) const {
  const std::uint64_t row = index / layout_.columns;
  const std::uint64_t position =
      layout_.row_start(row / layout_.rows, row % layout_.rows) + index % layout_.columns;
  buffer_->write(std::as_bytes(std::span(&bits, 1)).first(width_), position * width_);
}

void DeviceTensor::copy_to(Commands& commands, const DeviceTensor& other) const {
  commands.copy(*buffer_, *other.buffer_);
}

Array DeviceTensor::read() {
  Array array(tensor_.element, tensor_.shape);
  const bool noted = damaged_ > 0;  // Each run would count the same places again.
  Window expected;
  each_window([&](Window& window) {
    fetch(window);
    each_run(window, [&](std::uint64_t in_window, std::uint64_t in_array, std::uint64_t count) {
      std::memcpy(&array.bytes()[in_array], &window.bytes()[in_window], count);
    });
    if (noted) return;
    std::tie(expected.begin, expected.end) = std::tie(window.begin, window.end);
    compose(expected, &array);
    note_differences(window, expected);
  });
  return array;
}

bool DeviceTensor::holds(const Array& array) const {
  DeviceTensor copy = *this;
  copy.damaged_ = 0;
  copy.check_unchanged(&array);
  return copy.damaged_ == 0;
}

void DeviceTensor::check_unchanged(const Array* array) {
  Window actual;
  each_window([&](Window& window) {
    std::tie(actual.begin, actual.end) = std::tie(window.begin, window.end);
    fetch(actual);
    compose(window, array);
    note_differences(actual, window);
  });
}

void DeviceTensor::check_guards() {
  const std::uint64_t rear = round_up(layout_.end() * width_, 4) / width_;
  for (const auto& [begin, end] : {std::pair{std::uint64_t{0}, front_guard_bytes_ / width_},
                                   std::pair{rear, buffer_->size() / width_}}) {
    if (begin == end) continue;
    Window actual{begin, end};
    Window expected{begin, end};
    fetch(actual);
    compose(expected, nullptr);
    note_differences(actual, expected);
  }
}

void DeviceTensor::note_differences(const Window& actual, const Window& expected) {
  if (actual.words == expected.words) return;
  for (std::uint64_t i = 0; i < actual.end - actual.begin; ++i) {
    if (std::memcmp(&actual.bytes()[i * width_], &expected.bytes()[i * width_], width_) == 0)
      continue;
    if (damaged_++ == 0) first_damaged_ = actual.begin + i;
  }
}

std::string DeviceTensor::place_of(std::uint64_t position) const {
  if (position < layout_.offset)
    return fmt::format("{} before its start", layout_.offset - position);
  if (position >= layout_.end())
    return fmt::format("{} past its end", position - layout_.end() + 1);
  bool data = false;
  each_run({position, position + 1}, [&](auto... /*run*/) { data = true; });
  return fmt::format("at offset {}, in its {}", position - front_guard_bytes_ / width_,
                     data ? "data" : "padding");
}

std::optional<std::string> DeviceTensor::take_damage() {
  if (damaged_ == 0) return {};
  return fmt::format("{} to {}, the first {}", count_of(std::exchange(damaged_, 0), "stray write"),
                     tensor_.name, place_of(first_damaged_));
}

}  // namespace onegpu::app
