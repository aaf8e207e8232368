#version 460
#extension GL_GOOGLE_include_directive : require
#define CONVOLUTION
#ifndef SIMPLE_LOOP_ONLY
#define OVERLAPPED_LOOP_ONLY
#endif
#include "common/matrix_prelude.glsl"
#include "conv/operands.glsl"
#include "loops/matrix.glsl"
