// Which part of the product this workgroup has.

// Workgroups that run together take a block of this many tile rows, so that they share the cache.
const uint BAND = TILE_M > 128 ? 8 : 16;

struct Tile {
  uint row, column;  // Of its first output.
  uint batch, slice;
  uint k_begin, k_end;
  uvec2 a, b;  // This batch's operands.
};

Tile tile;

uvec2 layer_of(uvec2 address, uint layer, uint stride, uint type) {
  return ONE_LAYER != 0 ? address : advance(address, layer, stride, type);
}

void enter_batch(uint batch, uint slice) {
  if (ONE_LAYER != 0) batch = slice = 0;
  tile.batch = batch;
  tile.slice = slice;
  tile.k_begin = args.k_begin + slice * args.slice_length;
  tile.k_end = min(tile.k_begin + args.slice_length, args.k_end);
  tile.a = layer_of(args.a, batch, args.stride_a, INPUT_TYPE);
  tile.b = layer_of(args.b, batch, args.stride_b, INPUT_TYPE);
}

// Counted through the matrices of A, unless the batch shares one.
uint row_of_batch(uint row) { return (args.stride_a == 0 ? 0 : tile.batch * args.m) + row; }

void locate_tile() {
  uint down = TILES_DOWN != 0 ? TILES_DOWN : divide_up(args.m, TILE_M);
  uint across = divide_up(args.n, TILE_N);
  uint layer = ONE_LAYER != 0 ? 0 : workgroup_number() / (down * across);
  uint number = workgroup_number() - layer * down * across;
  uint band_top = TILES_DOWN != 0 && TILES_DOWN <= BAND ? 0 : number / (BAND * across) * BAND;
  uint band_height = min(BAND, down - band_top);
  number -= band_top * across;
  tile.row = (band_top + number % band_height) * TILE_M;
  tile.column = number / band_height * TILE_N;
  enter_batch(layer / args.slices, layer % args.slices);
}

// For passes over operand A alone: returns the workgroup's first row and first k.
uvec2 locate_block(uint rows, uint k_length, uint k_end) {
  uint down = divide_up(args.m, rows);
  uint along = divide_up(k_end, k_length);
  uint number = workgroup_number() % (down * along);
  enter_batch(workgroup_number() / (down * along), 0);
  // Neighbours in number are neighbours in memory.
  uvec2 block = A_LAYOUT == ALONG_K ? uvec2(number / along, number % along)
                                    : uvec2(number % down, number / down);
  return block * uvec2(rows, k_length);
}
