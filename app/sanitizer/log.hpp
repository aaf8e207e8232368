// What an instrumented shader and the host tell each other. The log is one storage buffer of rows
// of four words: a Header, a Range for each buffer, a StrayIndex for each site, and then the
// Accesses.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace onegpu::app::sanitizer {

enum class Use {
  read,
  write,
  atomic_update,
  atomic_write,  ///< A store or an exchange. Loops around those start with a plain read.
};

enum class Space { shared, binding, address };

/// An instruction that reads or writes memory.
struct Site {
  std::string line;  ///< As in "mine.comp:12".
  std::string variable;
  Space space = Space::shared;
  Use use = Use::read;
  std::uint32_t bytes = 0;  ///< Of a cooperative matrix, those of one row or column.
  std::uint32_t matrix_lines = 0;
  std::uint32_t buffer = 0;  ///< That of a binding.
  /// Where the variable's first element lies in its buffer or in shared memory, and the bytes from
  /// one to the next along each of its dimensions.
  std::uint32_t start = 0;
  std::vector<std::uint32_t> strides;
  bool hashes_value = false;
  bool starts_written = false;  ///< A shared variable with an initialiser.
};

struct alignas(16) Header {
  std::uint32_t accesses = 0;    ///< Counted by the shader.
  std::uint32_t loops_cut = 0;   ///< Set by the shader if the driver ended a loop early.
  std::uint32_t test_turns = 3;  ///< Of the loop that finds that out.
  /// A workgroup is traced if along each axis it is one of the leading ones, or the last.
  std::array<std::uint32_t, 3> leading{}, last{};
  std::uint32_t others_run = 0;                 ///< The rest then have their indices checked.
  std::uint32_t spare_low = 0, spare_high = 0;  ///< An address that stands in for stray ones.
};

/// Places number the bytes of all buffers that are written, or of shared memory. These are none.
inline constexpr std::uint32_t place_in_input = ~0U, place_outside = ~1U;

struct Range {
  std::uint32_t address_low = 0, address_high = 0, bytes = 0;
  std::uint32_t first_place = place_in_input;
};

/// The first invocation whose first stray index was at this site.
struct alignas(16) StrayIndex {
  /// For shared memory, the index and the array's length. Otherwise the low and the high word of
  /// a stray byte's offset in its binding, or of the address.
  std::uint32_t first = 0, second = 0;
  std::uint32_t workgroup = 0, invocation = 0;
  std::uint32_t count = 0;  ///< Of such invocations.
};

/// Two rows. Each starts with the access's number, since a later one may have replaced either.
struct Access {
  static constexpr std::uint32_t invocation_bits = 12, subgroup_bits = 12;

  std::uint32_t number = 0;
  std::uint32_t site_and_invocation = 0;
  std::uint32_t place = 0;
  std::uint32_t value = 0;  ///< A hash of what is written, or a matrix's bytes from line to line.
  std::uint32_t number_again = 0;
  std::uint32_t workgroup = 0;
  std::uint32_t barriers = 0;                        ///< That the invocation has passed.
  std::uint32_t subgroup_barriers_and_subgroup = 0;  ///< Counted from the last barrier.

  [[nodiscard]] std::uint32_t site() const { return site_and_invocation >> invocation_bits; }
  [[nodiscard]] std::uint32_t invocation() const {
    return site_and_invocation % (1U << invocation_bits);
  }
  [[nodiscard]] std::uint32_t subgroup() const {
    return subgroup_barriers_and_subgroup % (1U << subgroup_bits);
  }
  [[nodiscard]] std::uint32_t subgroup_barriers() const {
    return subgroup_barriers_and_subgroup >> subgroup_bits;
  }
};

/// The log keeps so many from the start. Later ones go round a ring, which so has the end of a run.
inline constexpr std::uint32_t first_accesses = 1U << 19, last_accesses = 1U << 17;

/// In bytes.
struct LogLayout {
  std::uint32_t buffers = 0, sites = 0;

  static std::uint32_t range(std::uint32_t buffer) {
    return sizeof(Header) + buffer * sizeof(Range);
  }
  [[nodiscard]] std::uint32_t stray_indices() const { return range(buffers); }
  [[nodiscard]] std::uint32_t accesses() const {
    return stray_indices() + sites * sizeof(StrayIndex);
  }
  [[nodiscard]] std::uint32_t end() const {
    return accesses() + (first_accesses + last_accesses) * sizeof(Access);
  }
};

}  // namespace onegpu::app::sanitizer
