// A function of a driver's. Declaring those few that we call spares the build its headers.
#pragma once

#include <fmt/format.h>

#include <functional>

#include "onegpu/error.hpp"
#include "platform/shared_library.hpp"

namespace onegpu::app {

struct DriverLibrary {
  SharedLibrary library;
  /// Throws for a status other than 0 that the function of this name gave.
  std::function<void(const char* function, int status)> raise;

  /// Throws Unsupported if the library lacks it.
  template <typename Signature>
  [[nodiscard]] Signature* find(const char* name) const {
    if (auto* found = library.function<Signature>(name)) return found;
    throw Unsupported(fmt::format("the driver is too old to have {}; install a newer one", name));
  }
};

/// One that returns a status, which is 0 for success.
template <typename... Parameters>
class Function {
 public:
  Function(const DriverLibrary& from, const char* name)
      : unchecked(from.find<int(Parameters...)>(name)), from_(from), name_(name) {}

  void operator()(Parameters... arguments) const {
    if (const int status = unchecked(arguments...); status != 0) from_.raise(name_, status);
  }

  int (*const unchecked)(Parameters...);

 private:
  const DriverLibrary& from_;
  const char* name_;
};

}  // namespace onegpu::app
