// The headers that the compiler and scripts/tidy.py parse once for all tests.
#include <gmock/gmock.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <functional>
#include <span>
#include <variant>
