// One target for each reader: the build defines ONEGPU_FUZZ_FORMAT, empty to fuzz detection too.
#include <cstddef>
#include <cstdint>

#include "round_trip.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  onegpu::app::check_round_trip(std::string(data, data + size), ONEGPU_FUZZ_FORMAT);
  return 0;
}
