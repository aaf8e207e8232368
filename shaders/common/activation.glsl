// The activations, from separately rounded adds and multiplies alone, so that every device and the
// CPU get the same bits. This file is GLSL, C++ and CUDA C++: kernels/core/activation.cpp and
// hopper/output.cuh include it. DEVICE marks a function for CUDA.

// The values of onegpu::ActivationKind.
const uint RELU = 1u;
const uint LEAKY_RELU = 2u;
const uint CLIP = 3u;
const uint SIGMOID = 4u;
const uint TANH = 5u;
const uint SILU = 6u;
const uint HARD_SIGMOID = 7u;
const uint HARD_SWISH = 8u;
const uint GELU_ERF = 9u;
const uint GELU_TANH = 10u;

DEVICE float mul_then_add(float a, float b, float c) { return add(mul(a, b), c); }

DEVICE float limited(float x, float low, float high) {
  float raised = x < low ? low : x;
  return raised > high ? high : raised;
}

DEVICE float magnitude(float x) { return uintBitsToFloat(floatBitsToUint(x) & 0x7fffffffu); }

// e^-x for x >= 0. The tail is flushed long before anything made from it could be subnormal.
DEVICE float decay(float x) {
  if (x > 60.0f) return 0.0f;
  uint halvings = uint(mul_then_add(x, 1.44269504f, 0.5f));
  // ln 2 in two parts, of which the first multiplies exactly.
  float r = mul_then_add(float(halvings), 0.693359375f, -x);
  r = mul_then_add(float(halvings), -2.12194440e-4f, r);
  float series = 1.98412698e-4f;
  series = mul_then_add(series, r, 1.38888889e-3f);
  series = mul_then_add(series, r, 8.33333333e-3f);
  series = mul_then_add(series, r, 4.16666667e-2f);
  series = mul_then_add(series, r, 1.66666667e-1f);
  series = mul_then_add(series, r, 0.5f);
  series = mul_then_add(series, r, 1.0f);
  series = mul_then_add(series, r, 1.0f);
  return mul(series, uintBitsToFloat((127u - halvings) << 23u));
}

DEVICE float newton_step(float d, float y) { return mul_then_add(y, mul_then_add(-d, y, 1.0f), y); }

// 1 / d for d in [1, 2]. Division is not the same on all devices.
DEVICE float reciprocal(float d) {
  float guess = mul_then_add(d, -0.470588235f, 1.41176471f);
  return newton_step(d, newton_step(d, newton_step(d, guess)));
}

DEVICE float sigmoid(float x) {
  float e = decay(magnitude(x));
  float upper = reciprocal(add(1.0f, e));
  return x < 0.0f ? mul(e, upper) : upper;
}

DEVICE float hyperbolic_tangent(float x) {
  float size = magnitude(x);
  if (size < 1e-4f) return x;
  if (size < 0.25f) {
    float square = mul(x, x);
    float series = 2.18694885e-2f;
    series = mul_then_add(series, square, -5.39682540e-2f);
    series = mul_then_add(series, square, 1.33333333e-1f);
    series = mul_then_add(series, square, -3.33333333e-1f);
    return mul_then_add(mul(series, square), x, x);
  }
  float e = decay(add(size, size));
  float value = mul(add(1.0f, -e), reciprocal(add(1.0f, e)));
  return x < 0.0f ? -value : value;
}

// The standard normal distribution function. Its tail is e^(-x^2/2) times a polynomial in
// s = 4 / (1 + |x|/6) - 3, a Chebyshev fit on [0, 6] that is within 8e-9.
DEVICE float normal_cdf(float x) {
  float size = magnitude(x);
  if (size > 6.0f) return x < 0.0f ? 0.0f : 1.0f;
  float s = mul_then_add(reciprocal(mul_then_add(size, 1.66666667e-1f, 1.0f)), 4.0f, -3.0f);
  float fit = 3.41948533e-5f;
  fit = mul_then_add(fit, s, 2.65699207e-4f);
  fit = mul_then_add(fit, s, 1.34990269e-3f);
  fit = mul_then_add(fit, s, 5.35777589e-3f);
  fit = mul_then_add(fit, s, 1.71137477e-2f);
  fit = mul_then_add(fit, s, 4.46848501e-2f);
  fit = mul_then_add(fit, s, 9.57898120e-2f);
  fit = mul_then_add(fit, s, 1.67302011e-1f);
  fit = mul_then_add(fit, s, 1.68102001e-1f);
  float tail = mul(fit, decay(mul(mul(size, 0.5f), size)));
  return x < 0.0f ? tail : add(1.0f, -tail);
}

// x * share, where a closed gate gives 0 even for an infinite x.
DEVICE float gated(float x, float share) { return share == 0.0f ? 0.0f : mul(x, share); }

// A macro, since shaders make a constant of it.
#define IS_SMOOTH(kind) \
  ((kind) == SIGMOID || (kind) == TANH || (kind) == SILU || (kind) >= GELU_ERF)

DEVICE float piecewise_activation(uint kind, float first, float second, float x) {
  if (kind == RELU) return x < 0.0f ? 0.0f : x;
  if (kind == LEAKY_RELU) return x < 0.0f ? mul(first, x) : x;
  if (kind == CLIP) return limited(x, first, second);
  if (kind == HARD_SIGMOID) return limited(mul_then_add(first, x, second), 0.0f, 1.0f);
  if (kind == HARD_SWISH) {
    return gated(x, limited(mul_then_add(1.66666667e-1f, x, 0.5f), 0.0f, 1.0f));
  }
  return x;
}

DEVICE float smooth_activation(uint kind, float x) {
  if ((floatBitsToUint(x) & 0x7fffffffu) > 0x7f800000u) return x;
  if (kind == SIGMOID) return sigmoid(x);
  if (kind == TANH) return hyperbolic_tangent(x);
  if (kind == SILU) return gated(x, sigmoid(x));
  if (kind == GELU_ERF) return gated(x, normal_cdf(x));
  // (1 + tanh z) / 2 is sigmoid 2z, which has no cancellation in its tail.
  return gated(x, sigmoid(mul(x, mul_then_add(mul(x, x), 7.13548163e-2f, 1.59576912f))));
}
