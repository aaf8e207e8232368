// A separable filter of RGBA8 pixels with a clamped border: along the rows into floats, and then
// along the columns.

__device__ int clamped(int index, int size) { return min(max(index, 0), size - 1); }

__device__ void add(float4& sum, float weight, float4 pixel) {
  sum = {sum.x + weight * pixel.x, sum.y + weight * pixel.y, sum.z + weight * pixel.z,
         sum.w + weight * pixel.w};
}

__device__ unsigned char level(float value) { return min(max(__float2int_rn(value), 0), 255); }

// A workgroup is a stretch of one row, which it holds with its halo.
__global__ void along_rows(const uchar4* image, float4* rows, const float* weights, int width,
                           int radius) {
  extern __shared__ float4 stretch[];
  const int start = blockIdx.x * blockDim.x, y = blockIdx.y;
  for (int i = threadIdx.x; i < blockDim.x + 2 * radius; i += blockDim.x) {
    const uchar4 pixel = image[y * width + clamped(start + i - radius, width)];
    stretch[i] = make_float4(pixel.x, pixel.y, pixel.z, pixel.w);
  }
  __syncthreads();
  if (start + threadIdx.x >= width) return;
  float4 sum{};
  for (int tap = 0; tap <= 2 * radius; ++tap) add(sum, weights[tap], stretch[threadIdx.x + tap]);
  rows[y * width + start + threadIdx.x] = sum;
}

__global__ void along_columns(const float4* rows, uchar4* result, const float* weights, int width,
                              int height, int radius) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  float4 sum{};
  for (int tap = 0; tap <= 2 * radius; ++tap) {
    add(sum, weights[tap], rows[clamped(y + tap - radius, height) * width + x]);
  }
  result[y * width + x] = {level(sum.x), level(sum.y), level(sum.z), level(sum.w)};
}
