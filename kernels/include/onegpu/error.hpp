// Everything the library throws.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace onegpu {

/// Base of the library's errors; thrown as such for a driver failure with no better kind.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The call is wrong on every device. The message names the field, its value and the rule.
class InvalidArgument : public Error {
 public:
  InvalidArgument(std::string field, const std::string& message)
      : Error(message), field_(std::move(field)) {}
  [[nodiscard]] const std::string& field() const { return field_; }

 private:
  std::string field_;
};

/// The call is valid, but this device or the forced variant cannot run it.
class Unsupported : public Error {
 public:
  using Error::Error;
};

/// There is no loader, driver or Vulkan 1.3 device. The message says what to install.
class NoDevice : public Error {
 public:
  using Error::Error;
};

class OutOfMemory : public Error {
 public:
  using Error::Error;
};

/// Final for that Device: release it and its buffers, and open it again.
class DeviceLost : public Error {
 public:
  using Error::Error;
};

}  // namespace onegpu
