// The command lines of AMD's benchmark programs, and rocBLAS's YAML.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "suite/loader.hpp"

namespace onegpu::app {

struct ToolCommand {
  std::span<const Word> arguments;  ///< After the program's name.
  std::string text;                 ///< All of it, for a refusal.
  Place place;
  std::uint64_t repeats = 1;
};

void read_miopen_command(const ToolCommand& command, Loader& loader);
void read_rocblas_command(const ToolCommand& command, Loader& loader);
void read_hipblaslt_command(const ToolCommand& command, Loader& loader);

inline constexpr std::string_view rocblas_function_key = "rocblas_function";

/// One map of rocBLAS's YAML, which has `rocblas_function_key`.
void read_rocblas_entry(const Settings& entry, const Place& place, std::uint64_t repeats,
                        Loader& loader);

}  // namespace onegpu::app
