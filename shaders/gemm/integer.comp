#version 460
#extension GL_GOOGLE_include_directive : require
#ifdef DOT_PRODUCTS
#extension GL_EXT_integer_dot_product : require
#endif
#include "common/prelude.glsl"
#include "gemm/operands.glsl"
#include "loops/integer_terms.glsl"
#include "loops/plain.glsl"
