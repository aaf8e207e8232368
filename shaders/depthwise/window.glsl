// Reads the inputs of a depthwise thread, a line at a time, with zeros beside the image.

const uint READ = X_ALIGNED != 0 ? PART_N : 1;
const uint MARGIN = (READ - PAD_LEFT % READ) % READ;  // From an aligned start to the first tap.
const uint WINDOW_H = (PART_M - 1) * STRIDE_H + (KERNEL_H - 1) * DILATION_H + 1;
const uint WINDOW_W =
    (MARGIN + (PART_N - 1) * STRIDE_W + (KERNEL_W - 1) * DILATION_W + READ) / READ * READ;

// Coordinates left of or above the image wrap around, so one comparison finds both borders.
uvec2 corner;
uint corner_index;
float line[WINDOW_W];

// With WHOLE_WINDOW, whatever lies beside the image is read too, and masked out afterwards: a test
// around each 16-bit load would make it wait for the one before.
const uint RUN = WHOLE_WINDOW == 2 ? 2 : 1;
const uint RUNS = WINDOW_W / RUN + RUN - 1;
uint window[WINDOW_H][RUNS];
uint column_masks[RUN][RUNS];

float zero() { return HIDDEN_ZERO != 0 ? args.zero : 0.0; }

// Rows of odd width are read in aligned pairs if the window starts on one. Every other row then
// starts an element early.
uint lead_of(uint y) { return y % RUN; }

// Most rows and columns of the window are inside for every thread, which the constants show.
uint mask_of(uint offset, uint first, uint pad, uint last_origin, uint size) {
  if (offset >= pad && last_origin + offset < pad + size) return ~0u;
  return first + offset < size ? ~0u : floatBitsToUint(args.zero);
}

uint column_mask(uint x) {
  if (RUN == 1) return mask_of(x, corner.x, PAD_LEFT, (ACROSS - 1) * PART_N * STRIDE_W, WIDTH);
  return (corner.x + x < WIDTH ? 0xffffu : 0) | (corner.x + x + 1 < WIDTH ? 0xffff0000u : 0);
}

void load_whole_window() {
  const uint SPAN = (WINDOW_H - 1) * WIDTH + RUNS * RUN;
  uint last = last_input();
  if (corner_index <= last && last - corner_index >= SPAN) {
    uvec2 start = advance(args.x, size_of(X_TYPE) * corner_index);
    [[unroll]] for (uint y = 0; y < WINDOW_H; ++y) {
      [[unroll]] for (uint i = 0; i < RUNS; ++i) {
        window[y][i] = load_run(X_TYPE, RUN, start, y * WIDTH - lead_of(y) + i * RUN).x;
      }
    }
    return;
  }
  // The first and last few threads must not leave the tensor.
  [[unroll]] for (uint y = 0; y < WINDOW_H; ++y) {
    [[unroll]] for (uint i = 0; i < RUNS; ++i) {
      uint index = corner_index + y * WIDTH - lead_of(y) + i * RUN;
      window[y][i] = load_run(X_TYPE, RUN, args.x, min(index, last)).x;
    }
  }
}

// Moves the first output one to the left if that aligns the window's pairs.
void open_window(uint channel, inout uint x, uint y) {
  corner = uvec2(x * STRIDE_W - PAD_LEFT - MARGIN, y * STRIDE_H - PAD_TOP);
  corner_index = (channel * HEIGHT + corner.y) * WIDTH + corner.x;
  if (WHOLE_WINDOW == 0) return;
  uint shift = corner_index % RUN;
  x -= shift;
  corner.x -= shift;
  corner_index -= shift;
  load_whole_window();
  [[unroll]] for (uint i = 0; i < RUN * RUNS; ++i) {
    column_masks[i % RUN][i / RUN] = column_mask(i / RUN * RUN - i % RUN);
  }
}

void load_line(uint y) {
  uint row_mask = mask_of(y, corner.y, PAD_TOP, (DOWN - 1) * PART_M * STRIDE_H, HEIGHT);
  [[unroll]] for (uint x = 0; x < WINDOW_W; x += READ) {
    if (WHOLE_WINDOW != 0) {
      uint at = x + lead_of(y);
      uint bits = window[y][at / RUN] & row_mask & column_masks[lead_of(y)][at / RUN];
      line[x] = widen(X_TYPE, bits, at % RUN);
      continue;
    }
    uvec4 bits = uvec4(floatBitsToUint(zero()));
    if (all(lessThan(corner + uvec2(x, y), uvec2(WIDTH, HEIGHT)))) {
      bits = load_run(X_TYPE, READ, args.x, corner_index + y * WIDTH + x);
    }
    [[unroll]] for (uint e = 0; e < READ; ++e) line[x + e] = chunk_element(X_TYPE, bits, e);
  }
}
