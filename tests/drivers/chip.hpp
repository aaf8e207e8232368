// The files of chips/: what a real driver reported of a chip. `scripts/drivers --record` writes
// them.
#pragma once

#include <string>

#include "calibrate/capabilities_json.hpp"

namespace onegpu {

struct Chip {
  std::string name, driver;
  Capabilities capabilities;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Chip, name, driver, capabilities)

}  // namespace onegpu
