// A of f32 as packing/split_rows.comp writes it for gemm/block_split.comp. Each row is scaled by a
// power of two, and each term split into a high and a low f16. A matrix has, one after another:
//   the parts, as [slice of k][plane][row][term], with the middle two of each four terms swapped;
//   the f32 sums of the terms that share a scale of the weights, as [group][row];
//   an f32 for each row, which undoes its scaling.
// A row that does not suit scaling has the factor 0, and the halves of its terms' bits as its parts.

struct SplitLayout {
  uint rows, k;  // Both padded to whole tiles.
  uint slice_k;
};

uint part_chunk(SplitLayout split, uint row, uint k, uint plane) {
  return ((k / split.slice_k * 2 + plane) * split.rows + row) * (split.slice_k / 8) +
         k % split.slice_k / 8;
}

uint sum_word(SplitLayout split, uint row, uint k) {
  return (split.k + k / SCALE_SPAN) * split.rows + row;
}

uint factor_word(SplitLayout split, uint row) { return sum_word(split, row, split.k); }
