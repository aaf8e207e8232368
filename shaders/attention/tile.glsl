// A workgroup's tile of rows, and the steps of keys that it takes: those of its slice that neither
// the causal rule, the window nor the mask hides from all its rows.
#include "attention/rows.glsl"

struct Tile {
  uint kv_head;  // Counted through the whole batch.
  uint slice;
  uint first_row, rows;
  uint first_step, end_step;
} tile;

// A row of the tile, or its last where it has fewer.
uint row_at(uint place) { return tile.first_row + min(place, tile.rows - 1); }

// With more queries than keys, the first stand before key 0.
int position_of(uint row) { return int(row / GROUP + args.keys - args.queries); }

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

  uint first_key = 0, end_key = args.keys;
  if (CAUSAL != 0) {
    first_key = uint(max(position_of(tile.first_row), int(args.window) - 1)) + 1 - args.window;
    end_key = uint(max(position_of(row_at(TILE_M)) + 1, 0));
  }
  tile.first_step = first_key / TILE_N;
  tile.end_step = divide_up(end_key, TILE_N);
  if (SLICED != 0) {
    uint steps = tile.end_step - tile.first_step;
    uint each = steps / args.slices, longer_slices = steps % args.slices;
    tile.first_step += tile.slice * each + min(tile.slice, longer_slices);
    tile.end_step = tile.first_step + each + (tile.slice < longer_slices ? 1 : 0);
  }
}

// The mask aside. `key` may lie beyond the last.
bool sees(uint row, uint key) {
  return CAUSAL != 0 ? uint(position_of(row)) - key < args.window : key < args.keys;
}

uint mask_facts(uint step) {
  if (HAS_MASK == 0) return MASK_SHOWS_KEYS;
  if (MASK_SURVEYED == 0) return MASK_SHOWS_KEYS | MASK_ADDS;
  uvec2 words = advance(args.mask_survey, tile.first_row / TILE_M, survey_stretches(), S32);
  return InputWords(words).at[step / args.survey_steps];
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

// Every row sees every key of the step.
bool sees_whole_step(uint step) {
  return all(bvec2(sees(tile.first_row, step * TILE_N + TILE_N - 1),
                   sees(row_at(TILE_M), step * TILE_N)));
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
