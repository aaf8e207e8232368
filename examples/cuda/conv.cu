// A direct convolution in NCHW, with a thread for each output and the weights in constant memory.

__constant__ float weights[8192];

struct Images {
  int channels, height, width;
  float* values;

  __device__ float& at(int image, int channel, int row, int column) const {
    return values[((size_t(image) * channels + channel) * height + row) * width + column];
  }
};

__global__ void convolve(Images input, Images output, const float* bias, int2 size, int2 stride,
                         int2 pad) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int image = blockIdx.z / output.channels, filter = blockIdx.z % output.channels;
  if (column >= output.width || row >= output.height) return;
  const float* weight = weights + filter * input.channels * size.y * size.x;
  float sum = 0;
  for (int channel = 0; channel < input.channels; ++channel) {
    for (int i = 0; i < size.y; ++i) {
      for (int j = 0; j < size.x; ++j, ++weight) {
        const int y = row * stride.y + i - pad.y, x = column * stride.x + j - pad.x;
        const bool inside = y >= 0 && y < input.height && x >= 0 && x < input.width;
        if (inside) sum += *weight * input.at(image, channel, y, x);
      }
    }
  }
  output.at(image, filter, row, column) = bias != nullptr ? sum + bias[filter] : sum;
}
