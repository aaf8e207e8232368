// Reads the inputs of a depthwise thread, a line at a time, with zeros beside the image.

const uint READ = B_ALIGNED != 0 ? PART_N : 1;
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
uint window[WINDOW_H][WINDOW_W];
uint column_masks[WINDOW_W];

float zero() { return HIDDEN_ZERO != 0 ? args.zero : 0.0; }

// Most rows and columns of the window are inside for every thread, which the constants show.
uint mask_of(uint offset, uint first, uint pad, uint last_origin, uint size) {
  if (offset >= pad && last_origin + offset < pad + size) return ~0u;
  return first + offset < size ? ~0u : floatBitsToUint(args.zero);
}

void load_whole_window() {
  const uint SPAN = (WINDOW_H - 1) * WIDTH + WINDOW_W;
  uint last = args.n / PIXELS * GROUPS * HEIGHT * WIDTH - 1;
  if (corner_index <= last && last - corner_index >= SPAN) {
    uvec2 start = advance(args.b, size_of(INPUT_TYPE) * corner_index);
    [[unroll]] for (uint y = 0; y < WINDOW_H; ++y) {
      [[unroll]] for (uint x = 0; x < WINDOW_W; ++x) {
        window[y][x] = load_bits(INPUT_TYPE, start, y * WIDTH + x);
      }
    }
    return;
  }
  // The first and last few threads must not leave the tensor.
  [[unroll]] for (uint y = 0; y < WINDOW_H; ++y) {
    [[unroll]] for (uint x = 0; x < WINDOW_W; ++x) {
      window[y][x] = load_bits(INPUT_TYPE, args.b, min(corner_index + y * WIDTH + x, last));
    }
  }
}

void open_window(uint channel, uvec2 first_output) {
  corner = first_output * uvec2(STRIDE_W, STRIDE_H) - uvec2(PAD_LEFT + MARGIN, PAD_TOP);
  corner_index = (channel * HEIGHT + corner.y) * WIDTH + corner.x;
  if (WHOLE_WINDOW == 0) return;
  load_whole_window();
  [[unroll]] for (uint x = 0; x < WINDOW_W; ++x) {
    column_masks[x] = mask_of(x, corner.x, PAD_LEFT, (ACROSS - 1) * PART_N * STRIDE_W, WIDTH);
  }
}

void load_line(uint y) {
  uint row_mask = mask_of(y, corner.y, PAD_TOP, (DOWN - 1) * PART_M * STRIDE_H, HEIGHT);
  [[unroll]] for (uint x = 0; x < WINDOW_W; x += READ) {
    uvec4 bits = uvec4(floatBitsToUint(zero()));
    if (WHOLE_WINDOW != 0) {
      bits.x = window[y][x] & row_mask & column_masks[x];
    } else if (all(lessThan(corner + uvec2(x, y), uvec2(WIDTH, HEIGHT)))) {
      bits = load_run(READ, args.b, corner_index + y * WIDTH + x);
    }
    [[unroll]] for (uint e = 0; e < READ; ++e) line[x + e] = chunk_element(bits, e);
  }
}
