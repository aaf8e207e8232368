#include "status.hpp"

#include <array>
#include <cstdio>
#include <exception>
#include <new>

namespace onegpu::c {
namespace {

/// Of a fixed size, so that keeping a message cannot fail.
thread_local std::array<char, 1024> message{};

onegpu_status fail(onegpu_status status, const char* text) {
  std::snprintf(message.data(), message.size(), "%s", text);
  return status;
}

}  // namespace

onegpu_status status_of_exception() noexcept {
  try {
    throw;
  } catch (const InvalidArgument& error) {
    return fail(ONEGPU_INVALID_ARGUMENT, error.what());
  } catch (const Unsupported& error) {
    return fail(ONEGPU_UNSUPPORTED, error.what());
  } catch (const NoDevice& error) {
    return fail(ONEGPU_NO_DEVICE, error.what());
  } catch (const OutOfMemory& error) {
    return fail(ONEGPU_OUT_OF_MEMORY, error.what());
  } catch (const DeviceLost& error) {
    return fail(ONEGPU_DEVICE_LOST, error.what());
  } catch (const std::bad_alloc&) {
    return fail(ONEGPU_OUT_OF_MEMORY, "out of host memory");
  } catch (const std::exception& error) {
    return fail(ONEGPU_ERROR, error.what());
  } catch (...) {
    return fail(ONEGPU_ERROR, "an unknown exception");
  }
}

}  // namespace onegpu::c

const char* onegpu_message() { return onegpu::c::message.data(); }
