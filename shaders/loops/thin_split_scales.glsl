// The scales of one step of gemm/thin_split.comp: one for the thin side, and one for each subgroup's rows
// of the wide side.

// Those of each subgroup's octets of the thin side, or UNSUITED for its rows of the wide one.
shared uvec2 subgroup_exponents[THREADS / SUBGROUP];
const uint UNSUITED = 255;

uint wide_peak;
float step_factor;  // Undoes both scales.

void share_exponents() {
  uvec2 sizes = NO_SIZES;
  [[unroll]] for (uint i = 0; i < PIECES * WIDE_TURNS * 2; ++i) {
    sizes = with_sizes_of(sizes, wide_octets[i / 2 / WIDE_TURNS][i / 2 % WIDE_TURNS][i % 2]);
  }
  uvec2 wide = exponents_in(sizes);
  wide_peak = peak_for(subgroupMax(wide.x));

  sizes = NO_SIZES;
  [[unroll]] for (uint i = 0; i < THIN_TURNS * 2; ++i) {
    sizes = with_sizes_of(sizes, thin_octets[i / 2][i % 2]);
  }
  uvec2 thin = exponents_in(sizes);
  if (!suits(wide, wide_peak)) thin.x = UNSUITED;
  thin = uvec2(subgroupMax(thin.x), subgroupMin(thin.y));
  if (gl_SubgroupInvocationID == 0) subgroup_exponents[gl_SubgroupID] = thin;
}

// After a barrier. It is false in all threads if the step does not suit scaling.
bool find_scales() {
  uvec2 thin = subgroup_exponents[0];
  [[unroll]] for (uint i = 1; i < THREADS / SUBGROUP; ++i) {
    thin = uvec2(max(thin.x, subgroup_exponents[i].x), min(thin.y, subgroup_exponents[i].y));
  }
  uint thin_peak = peak_for(thin.x);
  scales[THIN] = power_of_two(scale_for(thin_peak));
  scales[WIDE] = power_of_two(scale_for(wide_peak));
  step_factor = power_of_two(-scale_for(thin_peak) - scale_for(wide_peak));
  // The vote tells the compiler that all lanes go the same way.
  return subgroupAll(suits(thin, thin_peak));
}
