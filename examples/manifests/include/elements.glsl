#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(binding = 0) readonly buffer Weights { WEIGHT_TYPE weights[]; };
layout(binding = 1) readonly buffer Tokens { TOKEN_TYPE tokens[]; };
layout(binding = 2) writeonly buffer Results { float results[]; };
