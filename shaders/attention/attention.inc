// The constants and arguments of all passes of attention. A row is one query of one head. The rows
// that share a KV head are numbered together, query by query, so that a tile of them reads K and V
// once for the whole group of heads.
CONSTANT(16, Q_TYPE, 0)
CONSTANT(17, K_TYPE, 0)
CONSTANT(18, V_TYPE, 0)
CONSTANT(19, O_TYPE, 0)
CONSTANT(20, MASK_TYPE, 0)
CONSTANT(21, HEAD_DIM, 64)
CONSTANT(22, VALUE_DIM, 64)
CONSTANT(23, K_LINE_BYTES, 256)  // A line is one position of one head.
CONSTANT(24, V_LINE_BYTES, 256)
CONSTANT(25, KV_HEADS, 1)
CONSTANT(26, GROUP, 1)  // The heads that share a KV head.
CONSTANT(27, BSHD, 0)
CONSTANT(28, CAUSAL, 0)
CONSTANT(29, HAS_MASK, 0)
CONSTANT(30, HAS_CAP, 0)
CONSTANT(31, ALIBI_HEADS, 0)  // The largest power of two up to the heads; 0 without ALiBi.
CONSTANT(32, HAS_SINKS, 0)
CONSTANT(33, TILE_M, 16)        // Rows of a workgroup.
CONSTANT(34, TILE_N, 32)        // Keys of a step.
CONSTANT(35, PART_M, 1)         // Rows of a thread, or of a subgroup.
CONSTANT(36, SLICED, 0)         // Several workgroups share a tile's keys, and merge.comp follows.
CONSTANT(37, MASK_SURVEYED, 0)  // survey_mask.comp has written `mask_survey`.

BEGIN_ARGUMENTS
ADDRESS(q)
ADDRESS(k)
ADDRESS(v)
ADDRESS(o)
ADDRESS(mask)
ADDRESS(sinks)
ADDRESS(partials)
ADDRESS(mask_survey)
WORD(queries)
WORD(keys)
WORD(capacity)
WORD(all_kv_heads)  // Of the whole batch.
WORD(window)        // With CAUSAL. At most `keys`.
WORD(slices)
WORD(survey_shift)  // A word of the survey stands for 2 to this power of steps.
REAL(scale)
REAL(cap)
REAL(inverse_cap)
REAL(alibi_a_head)
// plain.comp takes a long loop in several rounds, and carries its sums in `partials`.
WORD(steps_done)
WORD(round_steps)
WORD(is_last_round)
END_ARGUMENTS
