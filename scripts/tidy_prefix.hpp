// The headers that scripts/tidy.py parses once for all files but the tests. Many checks walk
// through all of them for each file, so one that few files include costs more than it saves.
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>
