#version 460
#extension GL_GOOGLE_include_directive : require
#include "common/prelude.glsl"
#include "gemm/loader.glsl"
#include "common/plain_product.glsl"
