#version 460
#extension GL_GOOGLE_include_directive : require
#define ROUTED
#define WORDS_ONLY
#include "common/prelude.glsl"
#include "experts/decoded_operands.glsl"
#include "loops/fallback.glsl"
