// From the bytes of ggml's block types to their weights, for the reference. The kernels have
// decoders of their own, so that the two share no mistake.
#pragma once

#include <cstddef>
#include <cstdint>

#include "onegpu/types.hpp"

namespace onegpu::app {

/// Writes the 32 weights of one run of the block.
using RunDecoder = void (*)(const std::uint8_t* block, std::size_t run, float* out);

RunDecoder decoder_of(DType type);

// The scales, as they are stored.

float half_at(const std::uint8_t* bytes);
/// The f16 that is spread over the top nibbles of four 16-bit numbers.
float iq1_m_scale(const std::uint8_t* numbers);
/// These two give half of what the byte stands for, since the levels of e2m1 are doubled.
float mxfp4_scale(std::uint8_t exponent);
float nvfp4_scale(std::uint8_t e4m3);

}  // namespace onegpu::app
