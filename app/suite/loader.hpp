// Gathers a workload from flags and files, within the limits. The readers hand their rows to it.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "suite/formats.hpp"
#include "suite/settings.hpp"
#include "suite/workload.hpp"

namespace onegpu::app {

/// Every function throws InputError, after which the loader is of no more use.
class Loader {
 public:
  /// `overrides` go before the settings of every case.
  explicit Loader(Settings overrides = {});
  Loader(const Loader&) = delete;
  Loader& operator=(const Loader&) = delete;

  /// Without a format, the name and the content decide.
  void load(const std::string& path, const Format* format = nullptr);
  void load(const Source& source, const Format* format = nullptr);

  /// Loads a file that another one names, with settings that go before its own.
  void include(const Word& path, const Settings& overrides);
  /// As include(), with a reader that shares its caller's state.
  void include(const Word& path, const std::function<void(const Source&)>& read);

  /// Calls `read`, whose cases get these settings where they have none of their own.
  void with_defaults(const Settings& defaults, const std::function<void()>& read);

  /// Adds every case that the settings multiply out to.
  void add(const Settings& settings, const Place& place);
  /// Adds a row that cannot run. `labels` may give its name, tags and count.
  void refuse(Refusal refusal, const Settings& labels, const Place& place);

  /// Refuses at once if so many more cases would pass the limit.
  void check_room(std::size_t cases, const Place& place) const;

  Workload take() { return std::move(workload_); }

 private:
  void read_once(const Source& source, const std::function<void()>& read);
  void charge(std::size_t cases, std::size_t text_bytes_each, const Place& place);

  Settings command_line_;
  std::vector<const Settings*> defaults_;
  std::vector<const Settings*> overrides_;
  std::vector<const Source*> open_;  ///< The chain of includes that is being read.
  std::size_t files_ = 0, file_bytes_ = 0, text_bytes_ = 0;
  Workload workload_;
};

}  // namespace onegpu::app
