// Exceptions into statuses, and the checks of a C caller's pointers.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <string>

#include "onegpu/error.hpp"
#include "onegpu/onegpu.h"

namespace onegpu::c {

/// Inside a catch: keeps the exception's message for onegpu_message().
onegpu_status status_of_exception() noexcept;

template <typename Action>
onegpu_status guarded(Action action) noexcept {
  try {
    action();
    return ONEGPU_OK;
  } catch (...) {
    return status_of_exception();
  }
}

template <typename T>
T& needed(T* pointer, const char* name) {
  if (pointer == nullptr) throw InvalidArgument(name, std::string(name) + " is NULL");
  return *pointer;
}

/// Gives the caller a new handle, or NULL after a failure.
template <typename Handle, typename Make>
onegpu_status create(Handle** handle, Make make) noexcept {
  return guarded([&] {
    needed(handle, "the place for the new handle") = nullptr;
    *handle = std::make_unique<Handle>(make()).release();
  });
}

/// A struct of any release as one of this release. Fields that it lacks are zero, and fields that
/// this release lacks must be.
template <typename Struct>
Struct current(const Struct* given, const char* name) {
  const std::size_t size = needed(given, name).struct_size;
  if (size < sizeof(std::size_t) || size > 4096) {
    throw InvalidArgument(name, "the struct_size of " + std::string(name) + " must be its sizeof");
  }
  const std::span bytes(reinterpret_cast<const unsigned char*>(given), size);
  const std::size_t known = std::min(size, sizeof(Struct));
  if (std::ranges::any_of(bytes.subspan(known), [](unsigned char byte) { return byte != 0; })) {
    throw Unsupported(std::string(name) + " sets a field of a newer release");
  }
  Struct result{};
  std::memcpy(&result, bytes.data(), known);
  return result;
}

}  // namespace onegpu::c
