// From layers of settings to the cases that their lists and ranges multiply out to.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "suite/settings.hpp"

namespace onegpu::app {

/// The operation that `op` names or, without one, that the keys fit best.
const OperationModel& model_for(const Layers& layers, const Place& place);

class Sweep {
 public:
  /// The layers must outlive the sweep. Throws InputError.
  Sweep(const Layers& layers, const Place& place);

  /// The number of cases; any number beyond limits::cases stands for all larger ones.
  [[nodiscard]] std::size_t size() const;
  /// About how much text each case holds.
  [[nodiscard]] std::size_t text_bytes() const;

  /// In the order of the field table, whose last field changes fastest. Throws InputError.
  void for_each(const std::function<void(const Case&)>& visit) const;

 private:
  struct Axis {
    const Setting* setting = nullptr;
    std::span<const Field* const> rows;  ///< With those that a stronger setting has taken.
    std::size_t position = 0;            ///< Of the first that none has.
    std::span<const Word> values;
  };

  void add(const Setting& setting, std::span<const Field* const> fields);
  [[nodiscard]] std::size_t position_of(const Field& row) const;
  void collect(const Setting& setting, const Field& row);
  void add_fields_from_files();
  [[nodiscard]] const Axis* axis_of(const Field& row) const;
  [[nodiscard]] const Axis* axis_of(std::string_view field_name) const;
  [[nodiscard]] Case without_fast_mode_settings(Case the_case) const;
  void check_complete() const;
  void check_valid(const Case& the_case) const;

  const OperationModel* operation_;
  Place place_;
  Settings from_files_;  ///< They yield to every layer.
  std::vector<Axis> axes_;
  std::vector<const Setting*> owners_;      ///< For each position, the setting that gives it.
  std::vector<std::vector<Word>> members_;  ///< The values of the axes that have a range.
  std::size_t size_ = 1;
  Case common_;  ///< With the settings that collect their values.
  std::size_t text_bytes_ = 0;
};

}  // namespace onegpu::app
