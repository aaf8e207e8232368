#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef struct { int m, n; } Sizes;
global int calls = 0;
#if TILE > 4 \
  && 1
__attribute__((reqd_work_group_size(8, 8, 1)))
#endif
__kernel void product(__global const float* a, global float* c, __local float* tile, const int k) {
  c[get_global_id(0) + get_global_id(1)] = a[k];
}
