#include "native/driver.hpp"

#include <fmt/format.h>

#include "native/cuda/driver.hpp"
#include "native/opencl/driver.hpp"

namespace onegpu::app {

std::unique_ptr<Driver> open_driver(Api api, const DeviceInfo* same_as) {
  return api == Api::cuda ? cuda::open(same_as) : opencl::open(same_as);
}

std::string not_among(Api api, const DeviceInfo& wanted, const std::vector<std::string>& devices) {
  return fmt::format(
      "the run is on {}, and {} has only: {}. Choose that with --device, or give --alone and no "
      "--device",
      wanted.name, name(api), fmt::join(devices, ", "));
}

}  // namespace onegpu::app
