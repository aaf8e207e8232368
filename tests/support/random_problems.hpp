// Seeded random problems, and the settings that ask for more of them.
#pragma once

#include <cstdint>

#include "model/case.hpp"

namespace onegpu::app::test {

/// A number from the environment, for longer runs.
std::uint64_t setting(const char* variable, std::uint64_t usual);

/// Valid, and drawn from the whole geometry, with sizes around those of tiles. The seed decides.
Problem random_gemm(std::uint64_t seed);
Problem random_conv(std::uint64_t seed);
/// The same with a type for each tensor, permissions, integers and block types.
Problem random_typed_gemm(std::uint64_t seed);
/// With experts, in any of those types.
Problem random_routed_gemm(std::uint64_t seed);
Problem random_typed_conv(std::uint64_t seed);
/// In any layout and direction, and perhaps transposed, 3-D or of several types.
Problem random_general_conv(std::uint64_t seed);
Problem random_size_keeping_depthwise(std::uint64_t seed);
Problem random_filter(std::uint64_t seed);
Problem random_attention(std::uint64_t seed, std::uint64_t widest_head);

/// Of that problem, with a fill by the seed. Every third is deterministic if its problem allows.
Case random_case_in_any_mode(const Problem& problem, std::uint64_t seed);

}  // namespace onegpu::app::test
