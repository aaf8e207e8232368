// What keeps any input, however it was made, from taking long or exhausting memory.
#pragma once

#include <cstddef>

namespace onegpu::app::limits {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;

/// Of what is held at once: a suite or a table, a line of a log, a result of a report.
inline constexpr std::size_t file_bytes = 64 * mebibyte;
inline constexpr std::size_t total_file_bytes = 256 * mebibyte;
inline constexpr std::size_t files = 10'000;
inline constexpr std::size_t include_depth = 32;
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
inline constexpr std::size_t cases = 200;  // Large sweeps would take all of a fuzzer's time.
#else
inline constexpr std::size_t cases = 200'000;
#endif
/// Of all cases' names, tags and paths together.
inline constexpr std::size_t case_text_bytes = 128 * mebibyte;
inline constexpr std::size_t nesting = 32;
/// Keys and values of one file, with each alias counted as what it stands for.
inline constexpr std::size_t nodes = 8'000'000;
inline constexpr std::size_t columns = 1'000;

}  // namespace onegpu::app::limits
