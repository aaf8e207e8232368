// What the readers of other tools' formats share.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "suite/loader.hpp"

namespace onegpu::app {

/// Thrown for a row that is right in its own tool, but that no case can express.
class CannotRun : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The settings of one imported row, all at its place.
class ImportedRow {
 public:
  ImportedRow(std::string_view op, std::string text, const Place& place);

  void set(std::string_view key, std::string_view text);
  void set(std::string_view key, std::uint64_t number);
  void set(std::string_view key, const Word& word);
  /// Says in what the case differs from the row.
  void note(std::string_view difference);
  [[nodiscard]] const Place& place() const { return place_; }

  /// Adds the case that `translate` completes, or a refusal if that throws CannotRun.
  void add_to(Loader& loader, const std::function<void()>& translate);
  void refuse(Loader& loader, std::string_view reason) const;

 private:
  std::string op_, text_, notes_;
  Place place_;
  Settings settings_;
};

/// The words of a line, which is at `place`.
std::vector<Word> words_of(std::string_view line, const Place& place);

/// A size in another tool's file: small enough that sums and products of two cannot overflow.
std::int64_t foreign_size(const Word& word, std::string_view what);

/// Our name for another tool's name of a type. Throws CannotRun for a type that we lack, and
/// InputError for a word that is no type.
std::string_view foreign_dtype(const Word& word);

}  // namespace onegpu::app
