// libFuzzer's entry. ONEGPU_FUZZ_TARGET names the parser.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "parsers.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const target = std::getenv("ONEGPU_FUZZ_TARGET");
  if (target == nullptr) throw std::invalid_argument("ONEGPU_FUZZ_TARGET is not set");
  onegpu::app::parsers().at(target)(std::string(data, data + size));
  return 0;
}
