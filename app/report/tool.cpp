// Apart from the rest, since every commit compiles it again.
#include "report/report.hpp"

namespace onegpu::app {

ToolRecord this_tool() {
  const char* const commit =
#include "commit.inc"
      ;
  return {.name = "onegpu-bench",
          .version = ONEGPU_VERSION,
          .commit = commit,
          .limitation = build_limitation()};
}

}  // namespace onegpu::app
