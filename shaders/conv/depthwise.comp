#version 460
#extension GL_GOOGLE_include_directive : require
// A convolution in which each filter sees one channel. A thread holds PART_M x PART_N neighbouring
// outputs and its filter, and reads each input row that they need once, from top to bottom: so each
// sum takes its taps in the textbook order. With PART_N = 4, rows are read in aligned quads.
// m counts the filters, and n the pixels of all images.
#include "common/prelude.glsl"
#include "common/tile.glsl"
#include "common/output.glsl"

const uint READ = B_ALIGNED != 0 ? 4 : 1;
const uint MARGIN = (READ - PAD_LEFT % READ) % READ;  // From an aligned start to the first tap.
const uint WINDOW_H = (PART_M - 1) * STRIDE_H + (KERNEL_H - 1) * DILATION_H + 1;
const uint WINDOW_W =
    (MARGIN + (PART_N - 1) * STRIDE_W + (KERNEL_W - 1) * DILATION_W + READ) / READ * READ;

float weights[KERNEL_H][KERNEL_W];
float sums[PART_M][PART_N];
float line[WINDOW_W];

float zero() { return HIDDEN_ZERO != 0 ? args.zero : 0.0; }

// Coordinates left of or above the image wrap around, so one comparison finds both borders.
void load_line(uint channel_start, uint y, uint left) {
  [[unroll]] for (uint i = 0; i < WINDOW_W; i += READ) {
    uint index = channel_start + y * WIDTH + left + i;
    vec4 values = vec4(zero());
    if (all(lessThan(uvec2(y, left + i), uvec2(HEIGHT, WIDTH)))) {
      if (READ == 4) values = load_quad(INPUT_TYPE, args.b, index);
      else values.x = load_value(INPUT_TYPE, args.b, index);
    }
    [[unroll]] for (uint e = 0; e < READ; ++e) line[i + e] = values[e];
  }
}

void add_line(uint window_row) {
  [[unroll]] for (uint i = 0; i < PART_M; ++i) {
    uint below = window_row - i * STRIDE_H;
    if (below % DILATION_H != 0 || below / DILATION_H >= KERNEL_H) continue;
    [[unroll]] for (uint tap = 0; tap < KERNEL_W; ++tap) {
      [[unroll]] for (uint j = 0; j < PART_N; ++j) {
        sums[i][j] = accumulate(sums[i][j], weights[below / DILATION_H][tap],
                                line[MARGIN + j * STRIDE_W + tap * DILATION_W]);
      }
    }
  }
}

void main() {
  const uint ACROSS = (OUT_W + PART_N - 1) / PART_N;
  const uint DOWN = (OUT_H + PART_M - 1) / PART_M;
  const uint FILTERS = IMAGE_STRIDE / PIXELS;
  uint number = workgroup_number() * THREADS + gl_LocalInvocationID.x;
  uint x = number % ACROSS * PART_N;
  uint y = number / ACROSS % DOWN * PART_M;
  uint filter_ = number / (ACROSS * DOWN) % FILTERS;
  uint image = number / (ACROSS * DOWN * FILTERS);
  if (image * PIXELS >= args.n) return;
  enter_batch(0, 0);

  [[unroll]] for (uint tap = 0; tap < KERNEL_H * KERNEL_W; ++tap) {
    weights[tap / KERNEL_W][tap % KERNEL_W] =
        load_value(INPUT_TYPE, args.a, filter_ * KERNEL_H * KERNEL_W + tap);
  }
  [[unroll]] for (uint i = 0; i < PART_M * PART_N; ++i) sums[i / PART_N][i % PART_N] = zero();
  uint channel_start = (image * GROUPS + filter_ / (FILTERS / GROUPS)) * HEIGHT * WIDTH;
  [[unroll]] for (uint row = 0; row < WINDOW_H; ++row) {
    load_line(channel_start, y * STRIDE_H - PAD_TOP + row, x * STRIDE_W - PAD_LEFT - MARGIN);
    add_line(row);
  }

  Line row = output_row(filter_);
  [[unroll]] for (uint i = 0; i < PART_M; ++i) {
    if (OUT_H % PART_M != 0 && y + i >= OUT_H) continue;
    uint column = image * PIXELS + (y + i) * OUT_W + x;
    if (PART_N == 4 && OUTPUT_ALIGNED != 0) {
      store_sums(row, output_quad(column),
                 vec4(sums[i][0], sums[i][1 % PART_N], sums[i][2 % PART_N], sums[i][3 % PART_N]));
      continue;
    }
    [[unroll]] for (uint j = 0; j < PART_N; ++j) {
      if (OUT_W % PART_N != 0 && x + j >= OUT_W) continue;
      store_sum(row, output_column(column + j), sums[i][j]);
    }
  }
}
