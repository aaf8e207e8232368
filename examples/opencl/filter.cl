// A separable filter of RGBA8 pixels with a clamped border. Its weights are doubles.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

__kernel void along_rows(__global const uchar4* image, __global float4* rows,
                         __global const double* weights, int width, int radius) {
  const int x = get_global_id(0), start = get_global_id(1) * width;
  float4 sum = 0;
  for (int tap = -radius; tap <= radius; ++tap) {
    const uchar4 pixel = image[start + clamp(x + tap, 0, width - 1)];
    sum += (float)weights[radius + tap] * convert_float4(pixel);
  }
  rows[start + x] = sum;
}

__kernel void along_columns(__global const float4* rows, __global uchar4* result,
                            __global const double* weights, int width, int height, int radius) {
  const int x = get_global_id(0), y = get_global_id(1);
  float4 sum = 0;
  for (int tap = -radius; tap <= radius; ++tap) {
    sum += (float)weights[radius + tap] * rows[clamp(y + tap, 0, height - 1) * width + x];
  }
  result[y * width + x] = convert_uchar4_sat_rte(sum);
}
