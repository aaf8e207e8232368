// high * low + low * high + high * high. Matrix units truncate, so each slice starts from zero and
// joins the running sum by an ordinary, rounded add.
FragmentSums plus_split_product(FragmentSums sum, FragmentA a_high, FragmentA a_low,
                                FragmentB b_high, FragmentB b_low) {
  FragmentSums small = coopMatMulAdd(a_high, b_low, FragmentSums(0.0));
  small = coopMatMulAdd(a_low, b_high, small);
  return sum + coopMatMulAdd(a_high, b_high, small * (1.0 / LOW_PART_GAIN));
}
