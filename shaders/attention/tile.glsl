// A workgroup's tile of rows, and the steps of keys that it takes: those of its slice that neither
// the causal rule, the window nor the mask hides from all its rows.
#include "attention/rows.glsl"

struct Tile {
  uint kv_head;  // Counted through the whole batch.
  uint slice;
  uint first_row, rows;
  uint first_step, end_step;
  uvec2 shared_keys;  // Those that every row sees.
} tile;

// A row of the tile, or its last where it has fewer.
uint row_at(uint place) { return tile.first_row + min(place, tile.rows - 1); }

// With more queries than keys, the first stand before key 0.
int position_of(uint row) { return int(row / GROUP + args.keys - args.queries); }

// The first key that a row sees, the mask aside, and the one after its last.
uvec2 keys_seen_by(uint row) {
  if (CAUSAL == 0) return uvec2(0, args.keys);
  return uvec2(max(position_of(row) + 1 - ivec2(args.window, 0), 0));
}

// So many KV heads are worked on at a time, which keeps their K and V in the cache.
const uint HEADS_TOGETHER = 16;

// Under a causal rule the last rows take longest, so they start first.
void locate_tile() {
  uint number = workgroup_number();
  tile.slice = SLICED != 0 ? number % args.slices : 0;
  if (SLICED != 0) number /= args.slices;
  uint first_head = number / (HEADS_TOGETHER * row_tiles()) * HEADS_TOGETHER;
  uint heads = min(HEADS_TOGETHER, args.all_kv_heads - first_head);
  number -= first_head * row_tiles();
  tile.kv_head = first_head + number % heads;
  tile.first_row = (row_tiles() - 1 - number / heads) * TILE_M;
  tile.rows = min(TILE_M, rows_of_a_kv_head() - tile.first_row);

  tile.first_step = keys_seen_by(tile.first_row).x / TILE_N;
  tile.end_step = divide_up(keys_seen_by(row_at(TILE_M)).y, TILE_N);
  tile.shared_keys = uvec2(keys_seen_by(row_at(TILE_M)).x, keys_seen_by(tile.first_row).y);
  if (SLICED != 0) {
    uint steps = tile.end_step - tile.first_step;
    uint each = steps / args.slices, longer_slices = steps % args.slices;
    tile.first_step += tile.slice * each + min(tile.slice, longer_slices);
    tile.end_step = tile.first_step + each + (tile.slice < longer_slices ? 1 : 0);
  }
}

uint mask_facts(uint step) {
  if (HAS_MASK == 0) return MASK_SHOWS_KEYS;
  if (MASK_SURVEYED == 0) return MASK_SHOWS_KEYS | MASK_ADDS;
  uvec2 words = advance(args.mask_survey, tile.first_row / TILE_M, survey_stretches(), S32);
  return InputWords(words).at[step >> args.survey_shift];
}

// The first step from this one on that has something to show, or the end.
uint next_shown(uint step) {
  if (MASK_SURVEYED == 0) return step;
  while (step < tile.end_step) {
    if ((mask_facts(step) & MASK_SHOWS_KEYS) != 0) break;
    ++step;
  }
  return step;
}

bool sees_whole_step(uint step) {
  return all(
      bvec2(step * TILE_N >= tile.shared_keys.x, step * TILE_N + TILE_N <= tile.shared_keys.y));
}

float slope_of(uint row) {
  if (ALIBI_HEADS == 0) return 1.0;
  return slope_of_head(args.alibi_a_head, ALIBI_HEADS, head_of(tile.kv_head, row));
}

// It counts once, so only the first slice has it.
float sink_of(uint row) {
  if (HAS_SINKS == 0) return MINUS_INFINITY;
  return tile.slice == 0 ? load_value(F32, args.sinks, head_of(tile.kv_head, row)) : MINUS_INFINITY;
}
