// CUDA code that is compiled along with a user's.
#pragma once

namespace onegpu::app::cuda {

/// What nvcc's users get from the host's headers, which NVRTC does not have. The 64-bit
/// types are those of the toolkit's own cuda/std/cstdint.
inline constexpr const char* host_header_stand_in = R"(
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long long int64_t, intptr_t, ssize_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t, ushort;
typedef unsigned int uint32_t, uint;
typedef unsigned long ulong;
typedef unsigned long long uint64_t, uintptr_t;
namespace std {
using ::int8_t, ::int16_t, ::int32_t, ::int64_t, ::uint8_t, ::uint16_t, ::uint32_t, ::uint64_t;
using ::size_t, ::ptrdiff_t, ::uintptr_t;
using ::abs, ::fabs, ::floor, ::ceil, ::round, ::sqrt, ::pow, ::exp, ::exp2, ::log, ::tanh, ::erf;
using ::sin, ::cos, ::fma, ::fmin, ::fmax, ::isnan, ::isinf, ::isfinite;
template <class T> constexpr T min(T a, T b) { return b < a ? b : a; }
template <class T> constexpr T max(T a, T b) { return a < b ? b : a; }
}
#define INFINITY __builtin_bit_cast(float, 0x7f800000)
#define NAN __builtin_bit_cast(float, 0x7fc00000)
#define FLT_MAX 3.402823466e+38f
#define FLT_MIN 1.175494351e-38f
#define FLT_EPSILON 1.192092896e-07f
#define DBL_MAX 1.7976931348623157e+308
#define UCHAR_MAX 255
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295u
#define M_PI 3.14159265358979323846
#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
)";

/// The symbol of onegpu_signature<decltype(onegpu_parameters(&kernel))> spells out the type and the
/// size of each of the kernel's parameters, even where they are typedefs or it is extern "C".
inline constexpr const char* signature_templates = R"(
template <class...> struct onegpu_list {};
template <int> struct onegpu_bytes {};
template <class, class> struct onegpu_parameter {};
template <class... Types> __device__
onegpu_list<onegpu_parameter<Types, onegpu_bytes<sizeof(Types)>>...> onegpu_parameters(void (*)(Types...));
template <class> __global__ void onegpu_signature() {}
)";

}  // namespace onegpu::app::cuda
