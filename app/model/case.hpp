// A case is one problem and how to run it: what flags and suites turn into, and the runner takes.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "model/layer_use.hpp"
#include "model/producer.hpp"
#include "onegpu/problem.hpp"

namespace onegpu::app {

/// Bad usage or input. The message names the cause, and the place if it is in a file.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Verify { automatic, full, sampled, off };
enum class Bound { elementwise, normwise };
enum class Fill { uniform, positive, integers, wide_range, special };
enum class Cache { hot, cold };

// The names that users see, in the order of each enumeration.
inline constexpr std::array<std::string_view, 4> verify_names{"auto", "full", "sampled", "off"};
inline constexpr std::array<std::string_view, 2> bound_names{"elementwise", "normwise"};
inline constexpr std::array<std::string_view, 5> fill_names{"uniform", "positive", "integers",
                                                            "wide-range", "special"};
inline constexpr std::array<std::string_view, 2> cache_names{"hot", "cold"};

using onegpu::name;
constexpr std::string_view name(Fill fill) { return fill_names.at(static_cast<size_t>(fill)); }
constexpr std::string_view name(Cache cache) { return cache_names.at(static_cast<size_t>(cache)); }

struct Case {
  Problem problem;  ///< Valid, and as it was given: resolve() fills in what follows from it.
  Mode mode = Mode::fast;
  std::string variant;  ///< Forced, unless empty.
  bool matrix_units = true;
  bool portable = false;      ///< Only kernels written in GLSL.
  bool prepared = false;      ///< B or the weights are packed once, outside the time.
  bool like_pytorch = false;  ///< A back end keeps its own defaults for precision.

  Verify verify = Verify::automatic;
  Bound bound = Bound::elementwise;
  Fill fill = Fill::uniform;
  std::uint64_t seed = 1;
  /// Of all data but the case's own. Someone else's kernel gets a new one in each run.
  std::optional<std::uint64_t> fresh_seed;
  std::optional<std::uint32_t> iterations;
  Cache cache = Cache::hot;
  bool cold_too = false;                      ///< A hot time is followed by a cold one.
  std::map<std::string, std::string> inputs;  ///< Tensor name to file.
  std::string save;                           ///< A file for the output, unless empty.
  std::string save_inputs;                    ///< A folder for the inputs, unless empty.
  Producer producer;
  bool peer = false;  ///< A back end is the one to beat, so it is timed even if it fails the check.
  /// Parameters of the shader. Until its sweep is expanded, a value may be a list, as in "4,8".
  std::map<std::string, std::string> defines;
  std::string alias;      ///< What the id calls the shader or the program, unless empty.
  std::string error_map;  ///< A picture of where the errors are, unless empty.
  std::optional<std::uint32_t> repeat;  ///< Runs whose outputs are compared with each other.
  bool shrink = false;
  bool guard_zones = true;        ///< Without them, a sanitizer sees where each tensor ends.
  bool sanitize = true;           ///< A user's shader has one run with its memory accesses checked.
  std::optional<double> timeout;  ///< Seconds that one submission may take.

  std::string name;
  std::string suite;
  std::string note;  ///< Shown with the result: how an imported case differs from its row.
  std::vector<std::string> tags;
  std::uint64_t count = 1;               ///< How often the layer occurs in its model.
  std::optional<double> threshold;       ///< The slowdown that the gate allows, as a fraction.
  std::string role;                      ///< The kind of layer, as in "feed-forward".
  std::optional<double> recorded_us;     ///< What a log or a trace says that one call took.
  std::optional<double> recorded_share;  ///< What all its calls have of that file's time.
  /// Of its weights, or its K and V, the part that no other tensor of the model holds already.
  std::optional<double> stored_share;
  std::vector<LayerUse>
      uses;  ///< Empty, unless it was merged from cases of different totals or roles.

  /// Null unless that kind of thing produces the output.
  template <typename Kind>
  [[nodiscard]] const Kind* by() const {
    return std::get_if<Kind>(&producer);
  }

  [[nodiscard]] KernelOptions kernel_options() const {
    return {.mode = mode,
            .variant = variant,
            .matrix_units = matrix_units,
            .prepared = prepared,
            .portable = portable};
  }
};

}  // namespace onegpu::app
