// One row of another tool's list, or one layer of a model, on its way to a case.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "suite/loader.hpp"

namespace onegpu::app {

/// Thrown for a row that may be right in its own tool, but that no case can express.
class CannotRun : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The settings of one imported row, all at its place.
class ImportedRow {
 public:
  /// `text` is the row, and becomes its id if it cannot run.
  ImportedRow(std::string_view op, std::string_view text, const Place& place);

  void set(std::string_view key, std::string_view text);
  void set(std::string_view key, std::uint64_t number);
  void set(std::string_view key, const Word& word);
  void set(const Setting& setting);
  /// For leave to lose precision, which deterministic cases go without.
  void permit(std::string_view key, std::string_view text);
  void set_name(std::string_view name);
  /// Makes it a layer of the model in its file, or of the step of that which the tags name.
  void set_model(std::span<const std::string> tags = {});
  /// What its file says that so many calls took together, and that all of the file took, if known.
  void set_recorded(double us, std::uint64_t calls, double whole_us);
  /// Multiplies its count. Throws CannotRun for 0.
  void repeat(std::uint64_t times);
  /// Says in what the case differs from the row.
  void note(std::string_view difference);
  [[nodiscard]] bool has(std::string_view key) const {
    return find_setting(settings_, key) != nullptr;
  }
  [[nodiscard]] const Place& place() const { return place_; }

  /// Adds the case that `translate` completes. If that throws CannotRun or InputError, the row is
  /// listed as unsupported, with the cause, and the result is false.
  bool add_to(Loader& loader, const std::function<void()>& translate);
  void refuse(Loader& loader, std::string_view reason) const;

 private:
  [[nodiscard]] Refusal refusal(std::string_view reason) const;
  [[nodiscard]] Settings labels() const;

  std::string op_, text_, notes_;
  Place place_;
  Settings settings_;
  std::optional<std::uint64_t> count_;
};

/// A size in another tool's file: small enough that sums and products of two cannot overflow.
/// Throws InputError for what is no size, and CannotRun for a larger one.
std::int64_t foreign_size(const Word& word, std::string_view what);

/// Throws CannotRun if the product overflows.
std::uint64_t checked_product(std::uint64_t a, std::uint64_t b);

}  // namespace onegpu::app
