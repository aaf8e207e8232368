// A direct convolution in NCHW, with exactly one work-item for each output.

__kernel void convolve(__global const float* input, __global const float* weights,
                       __global const float* bias, __global float* output, int channels,
                       int filters, int2 image_size, int2 size, int2 stride, int2 pad) {
  const int column = get_global_id(0), row = get_global_id(1), plane = get_global_id(2);
  const int filter = plane % filters;
  input += (size_t)(plane / filters) * channels * image_size.y * image_size.x;
  weights += filter * channels * size.y * size.x;
  float sum = 0;
  for (int channel = 0; channel < channels; ++channel) {
    for (int i = 0; i < size.y; ++i) {
      for (int j = 0; j < size.x; ++j, ++weights) {
        const int2 at = (int2)(column, row) * stride + (int2)(j, i) - pad;
        if (any(at < 0) || any(at >= image_size)) continue;
        sum += *weights * input[(channel * image_size.y + at.y) * image_size.x + at.x];
      }
    }
  }
  const size_t index = (plane * get_global_size(1) + row) * get_global_size(0) + column;
  output[index] = bias ? sum + bias[filter] : sum;
}
