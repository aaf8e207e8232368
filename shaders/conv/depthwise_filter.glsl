// The one filter that a depthwise thread keeps in registers.

const uint FILTERS = IMAGE_STRIDE / PIXELS;

float weights[KERNEL_H][KERNEL_W];

void load_filter(uint filter_) {
  uvec2 taps = advance(args.a, size_of(INPUT_TYPE) * KERNEL_H * KERNEL_W * filter_);
  [[unroll]] for (uint tap = 0; tap < KERNEL_H * KERNEL_W; ++tap) {
    weights[tap / KERNEL_W][tap % KERNEL_W] = load_value(INPUT_TYPE, taps, tap);
  }
}

uint last_input() { return args.n / PIXELS * GROUPS * HEIGHT * WIDTH - 1; }
