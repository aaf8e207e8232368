// The headers that scripts/tidy.py parses once for all files, which halves its time.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <functional>
#include <numeric>
#include <random>
#include <ranges>
#include <span>
#include <thread>
#include <unordered_map>
#include <variant>
