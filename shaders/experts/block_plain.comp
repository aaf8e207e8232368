#version 460
#extension GL_GOOGLE_include_directive : require
#define ROUTED
#include "common/prelude.glsl"
#include "experts/decoded_operands.glsl"
#include "loops/float_terms.glsl"
#include "loops/plain.glsl"
