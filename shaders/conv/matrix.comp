#version 460
#extension GL_GOOGLE_include_directive : require
#include "common/matrix_prelude.glsl"
#include "conv/loader.glsl"
#include "common/matrix_product.glsl"
