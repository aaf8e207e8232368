// What the operating system knows of this process and its machine.
#pragma once

#include <cstddef>
#include <cstdio>
#include <optional>
#include <string>
#include <vector>

namespace onegpu::app {

/// The name that Python has on PATH.
extern const char* const usual_python;

/// The first thing that main() does. From then on the standard streams carry bytes as they are,
/// a terminal takes UTF-8 and escape sequences, and a write that fails gives an error.
void prepare_process();

/// Nothing if the stream is no terminal, and 0 if the terminal does not know.
std::optional<std::size_t> terminal_columns(std::FILE* stream);

/// Infinite where the system does not say.
double available_host_bytes();

/// A path that opens the running program's file, even after a build has replaced it.
std::string this_program();

/// Each as NAME=VALUE.
std::vector<std::string> environment_variables();

/// For the libraries that this process loads. A value that the user gave stays.
void set_default_variable(const char* name, const char* value);

/// The UUIDs of the GPUs that CUDA's own driver gives this process, in its order and in hex.
/// Nothing if there is no such driver.
std::optional<std::vector<std::string>> cuda_gpus();

}  // namespace onegpu::app
