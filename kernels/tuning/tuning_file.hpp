// All that a tuning file holds, in the format of reports/tuning.schema.json.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "onegpu/capabilities.hpp"

namespace onegpu::tuning {

inline constexpr int schema_version = 1;

enum class Outcome {
  screened,     ///< It passed a sampled check and has a rough time.
  timed,        ///< It passed the whole check and was timed in full.
  failed,       ///< Its output was wrong.
  unsupported,  ///< Its plan does not fit in the memory.
  error,        ///< It did not run to its end.
};

inline constexpr std::array<std::string_view, 5> outcome_names{"screened", "timed", "failed",
                                                               "unsupported", "error"};

struct Trial {
  std::string variant;
  Outcome outcome = Outcome::error;
  double time_us = 0;  ///< 0 unless it was screened or timed.
  std::string digest;  ///< Of its output, in deterministic mode.
  std::string message;
};

/// The variants' trials on one problem.
struct Contest {
  std::string winner;      ///< Empty until the trials have been complete once.
  std::string conditions;  ///< The data and cache policy. Trials under others do not compare.
  std::vector<Trial> trials;
};

/// Of one device with one driver.
struct Section {
  std::string name, driver;
  std::uint32_t vendor_id = 0, device_id = 0;
  std::map<std::string, Contest> contests;  ///< By tuning_key().
};

struct File {
  std::vector<Section> sections;

  /// Adds an empty one if there is none.
  Section& section_of(const DeviceInfo& device);
};

/// Ignores unknown keys. Throws InvalidArgument.
File read(const std::filesystem::path& path);

std::string to_json(const File& file);

}  // namespace onegpu::tuning
