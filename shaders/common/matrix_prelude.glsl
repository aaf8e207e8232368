// The prelude of shaders that use matrix units, for any fragment shape and subgroup size. The build
// defines one of ELEMENT_F16, ELEMENT_BF16, ELEMENT_S8 and ELEMENT_U8.
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#pragma use_vulkan_memory_model

// A word holds a Packed vector of IN_WORD elements.
#if defined(ELEMENT_F16)
#define Element float16_t
#define Packed f16vec2
#define unpack_word(word) unpackFloat2x16(word)
#define pack_word(elements) packFloat2x16(elements)
#define Sum float
#elif defined(ELEMENT_BF16)
#extension GL_EXT_bfloat16 : require
#define Element bfloat16_t
#define Packed bf16vec2
#define unpack_word(word) uintBitsToBFloat16EXT(unpackUint2x16(word))
#define pack_word(elements) packUint2x16(bfloat16BitsToUintEXT(elements))
#define Sum float
#elif defined(ELEMENT_S8)
#define INTEGER_ELEMENTS
#define Element int8_t
#define Packed i8vec4
#define unpack_word(word) unpack8(int(word))
#define pack_word(elements) uint(pack32(elements))
#define Sum int
#else
#define INTEGER_ELEMENTS
#define Element uint8_t
#define Packed u8vec4
#define unpack_word(word) unpack8(word)
#define pack_word(elements) pack32(elements)
#define Sum uint
#endif

#include "common/prelude.glsl"
#include "common/matrix_unit.inc"

#ifdef INTEGER_ELEMENTS
const uint IN_WORD = 4;
#else
const uint IN_WORD = 2;
#endif
const uint CHUNK = 4 * IN_WORD;

#define FragmentA coopmat<Element, gl_ScopeSubgroup, FRAGMENT_M, FRAGMENT_K, gl_MatrixUseA>
#define FragmentB coopmat<Element, gl_ScopeSubgroup, FRAGMENT_K, FRAGMENT_N, gl_MatrixUseB>
#define FragmentSums coopmat<Sum, gl_ScopeSubgroup, FRAGMENT_M, FRAGMENT_N, gl_MatrixUseAccumulator>
const int ROW_MAJOR = gl_CooperativeMatrixLayoutRowMajor;
const int COLUMN_MAJOR = gl_CooperativeMatrixLayoutColumnMajor;
