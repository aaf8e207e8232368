// A C caller's problems and options as the library's. These throw InvalidArgument.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "onegpu/onegpu.h"
#include "onegpu/problem.hpp"

namespace onegpu::c {

/// Of the word among the names.
std::uint64_t place_of(const char* field, const char* word,
                       std::span<const std::string_view> names);

Problem problem_of(const char* operation, std::span<const onegpu_field> fields);
KernelOptions options_of(const onegpu_options& given);

Problem problem_of(const onegpu_gemm& given);
Problem problem_of(const onegpu_conv& given);
Problem problem_of(const onegpu_filter& given);

}  // namespace onegpu::c
