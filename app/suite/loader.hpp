// Gathers a workload from flags and files, within the limits. The readers hand their rows to it.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "suite/input_file.hpp"
#include "suite/settings.hpp"
#include "suite/workload.hpp"

namespace onegpu::app {

class Loader;
using FileReader = std::function<void(InputFile&, Loader&)>;

/// Every function throws InputError.
class Loader {
 public:
  /// `overrides` go before the settings of every case. `read_included` reads the files that suites
  /// include; without it, those must be suites in YAML.
  explicit Loader(Settings overrides = {}, FileReader read_included = {});
  Loader(const Loader&) = delete;
  Loader& operator=(const Loader&) = delete;

  /// A file is refused if not one of its rows could be read.
  void load(InputFile& file, const FileReader& read);
  /// For a reader that needs all of the file at once.
  const Source& whole_text(InputFile& file);

  /// Loads a file that another one names, with settings that go before its own.
  void include(const Word& path, const Settings& overrides);
  /// As include(), with a reader that shares its caller's state.
  void include(const Word& path, const FileReader& read);

  /// Calls `read`, whose cases get these settings where they have none of their own.
  void with_defaults(const Settings& defaults, const std::function<void()>& read);

  /// Adds every case that the settings multiply out to.
  void add(const Settings& settings, const Place& place);
  /// Adds a row that cannot run. `labels` may give its name, tags and count.
  void refuse(Refusal refusal, const Settings& labels, const Place& place);
  /// The same for a row that is wrong in its own tool too.
  void refuse_unreadable(Refusal refusal, const Settings& labels, const Place& place);

  /// Refuses at once if so many more cases would pass the limit.
  void check_room(std::size_t cases, const Place& place) const;

  /// For what is read in one way, and may have been meant in another.
  void warn(const Place& place, std::string_view message);
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  /// Those that were read, the included ones too.
  [[nodiscard]] const std::vector<std::string>& paths() const { return paths_; }

  Workload take() { return std::move(workload_); }

 private:
  void read_once(InputFile& file, const FileReader& read);
  void check_file_limits(const Source& source) const;
  void keep_models_apart(Case& the_case, const Place& place);
  void charge(std::size_t cases, std::size_t text_bytes_each, const Place& place);

  Settings command_line_;
  FileReader read_included_;
  std::vector<const Settings*> defaults_;
  std::vector<const Settings*> overrides_;
  std::vector<const Source*> open_;  ///< The chain of includes that is being read.
  std::size_t files_ = 0, file_bytes_ = 0, text_bytes_ = 0, unreadable_rows_ = 0;
  std::vector<std::string> warnings_, paths_;
  std::map<std::string, std::string> files_of_models_;  ///< The first file of each name.
  Workload workload_;
};

}  // namespace onegpu::app
