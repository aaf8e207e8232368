// The part of NVRTC's API that we call.
#pragma once

#include <cstddef>

#include "native/function.hpp"

namespace onegpu::app::cuda {

struct NvrtcFunctions {
  using Program = void*;
  using Texts = const char* const*;

  explicit NvrtcFunctions(const SharedLibrary& library)
      : from{library, [this](const char* function, int status) {
               throw Error(fmt::format("{} failed: {}", function, error_string(status)));
             }} {}
  NvrtcFunctions(const NvrtcFunctions&) = delete;
  NvrtcFunctions& operator=(const NvrtcFunctions&) = delete;

  DriverLibrary from;
  const char* (*error_string)(int) = from.find<const char*(int)>("nvrtcGetErrorString");
  Function<int*, int*> version{from, "nvrtcVersion"};
  Function<int*> target_count{from, "nvrtcGetNumSupportedArchs"};
  Function<int*> targets{from, "nvrtcGetSupportedArchs"};
  /// The source and its name, then the headers' texts and their names.
  Function<Program*, const char*, const char*, int, Texts, Texts> create{from,
                                                                         "nvrtcCreateProgram"};
  Function<Program*> destroy{from, "nvrtcDestroyProgram"};
  Function<Program, const char*> add_name{from, "nvrtcAddNameExpression"};
  Function<Program, int, Texts> compile{from, "nvrtcCompileProgram"};
  Function<Program, const char*, const char**> symbol{from, "nvrtcGetLoweredName"};
  Function<Program, std::size_t*> log_size{from, "nvrtcGetProgramLogSize"};
  Function<Program, char*> log{from, "nvrtcGetProgramLog"};
  Function<Program, std::size_t*> ptx_size{from, "nvrtcGetPTXSize"};
  Function<Program, char*> ptx{from, "nvrtcGetPTX"};
  Function<Program, std::size_t*> cubin_size{from, "nvrtcGetCUBINSize"};
  Function<Program, char*> cubin{from, "nvrtcGetCUBIN"};
};

}  // namespace onegpu::app::cuda
