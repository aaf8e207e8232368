// The terms of the plain loop as f32.
#define Term float
#define Terms vec4
#define bits_of floatBitsToUint
#define from_bits uintBitsToFloat

float term_of(uint side, uvec4 chunk, uint i) { return chunk_element(type_of(side), chunk, i); }

float plus_product(float sum, float a, float b) { return accumulate(sum, a, b); }
