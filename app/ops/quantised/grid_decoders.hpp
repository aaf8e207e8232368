// The reference's decoders of the types whose codes are indices into a grid, each entry of which
// has the levels of four or eight weights. Each is a RunDecoder.
#pragma once

#include <cstddef>
#include <cstdint>

namespace onegpu::app {

void iq3_s(const std::uint8_t* block, std::size_t run, float* out);
void iq3_xxs(const std::uint8_t* block, std::size_t run, float* out);
void iq2_s(const std::uint8_t* block, std::size_t run, float* out);
void iq2_xs(const std::uint8_t* block, std::size_t run, float* out);
void iq2_xxs(const std::uint8_t* block, std::size_t run, float* out);
void iq1_s(const std::uint8_t* block, std::size_t run, float* out);
void iq1_m(const std::uint8_t* block, std::size_t run, float* out);

}  // namespace onegpu::app
