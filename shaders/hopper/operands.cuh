// Dense operands, read where they lie in steps of 128 bytes of k. Only A goes through shared
// memory, since Vulkan gives a workgroup too little of it for both.
//
// wgmma wants each lane of a quad to have one word of every 16 bytes of k. A lane that loads 16
// bytes has four neighbouring words instead. But the order of a sum is free, so B stays as it was
// loaded, and A is put into the same order on its way into shared memory.
#pragma once

#include "hopper/loads.cuh"
#include "hopper/stages.cuh"
#include "hopper/tiles.cuh"
#include "hopper/wgmma.cuh"

constexpr uint STEP_BYTES = 128;
constexpr uint PRODUCER_REGISTERS = 56;
using DenseStages = Stages<(47 << 10) / (ROWS * STEP_BYTES), ROWS * STEP_BYTES>;

/// With two planes, a step is the high parts of 32 terms, and then their low parts.
DEVICE uint step_terms() { return PLANES == 2 ? 32 : size_of(A_TYPE) == 2 ? 64 : 128; }

/// Where an operand has come to along k.
class Cursor {
 public:
  DEVICE Cursor(const char* matrix, uint ld, uint layout, const Tile& tile, uint first_row)
      : line_bytes_(ld * size_of(A_TYPE)),
        along_k_(layout == ALONG_K),
        terms_left_(tile.k_end - tile.k_begin) {
    const uint k_bytes = tile.k_begin * PLANES * size_of(A_TYPE);
    at_ = matrix + (along_k_ ? uint64{first_row} * line_bytes_ + k_bytes
                             : uint64{tile.k_begin} * line_bytes_ + first_row * size_of(A_TYPE));
  }

  DEVICE const char* at(uint line, uint byte) const { return at_ + (line * line_bytes_ + byte); }

  /// Whether a term of this step is within k.
  DEVICE bool has_term(uint term) const { return terms_left_ > int(WHOLE_K ? 0 : term); }
  /// The same for one of the step's eight chunks of 16 bytes, where k is contiguous.
  DEVICE bool has_chunk(uint chunk) const {
    return has_term(PLANES == 2 ? chunk % 4 * 8 : chunk * (step_terms() / 8));
  }

  DEVICE void advance() {
    at_ += along_k_ ? STEP_BYTES : uint64{step_terms()} * line_bytes_;
    terms_left_ -= step_terms();
  }

 private:
  const char* at_;
  uint line_bytes_;
  bool along_k_;
  int terms_left_;
};

/// Rows beyond the last may hold anything, but terms beyond k must be zero.
DEVICE uint4 zero_unless(bool is_within_k, uint4 chunk) {
  return WHOLE_K || is_within_k ? chunk : uint4{};
}

/// Where rows are contiguous: the term, of 32, that a quad loads for word `word` of the fragments.
DEVICE uint transposed_term(uint word) { return quad() / 2 * 8 + 2 * word + quad() % 2; }

/// A consumer thread's part of B. One step is always on its way.
class RegisterOperand {
 public:
  DEVICE RegisterOperand(const Arguments& args, const Tile& tile)
      : RegisterOperand(args, tile,
                        B_LAYOUT == ALONG_K ? first_column(tile)
                                            : tile.column + 32 * warp() + 8 * lane_in_quad()) {}

  DEVICE void fetch() {
    UNROLLED for (uint i = 0; i < 4; ++i) {
      UNROLLED for (uint half = 0; half < 2; ++half) {
        const bool along_k = B_LAYOUT == ALONG_K;
        const uint line = along_k ? i * column_step() : 32 * half + transposed_term(i);
        const bool exists = WHOLE_N || columns_left_ > int(along_k ? line : 0);
        loaded_[half][i] = load_chunk_if(exists && is_within_k(half, i),
                                         cursor_.at(line, along_k ? 16 * chunk_of(half) : 0));
      }
    }
  }

  /// Gives the step that was fetched, and goes on to the next. The compiler lets a loop wait only
  /// for all of its loads at once, so no more than one step can be ahead.
  DEVICE void take(Fragments (&halves)[2]) {
    UNROLLED for (uint half = 0; half < 2; ++half) {
      UNROLLED for (uint i = 0; i < 4; ++i) {
        loaded_[half][i] = zero_unless(is_within_k(half, i), loaded_[half][i]);
      }
    }
    UNROLLED for (uint half = 0; half < 2; ++half) {
      halves[half] = B_LAYOUT == ALONG_K ? unswapped(half) : transposed(half);
    }
    cursor_.advance();
  }

 private:
  DEVICE RegisterOperand(const Arguments& args, const Tile& tile, uint column)
      : cursor_(matrix_of(args.b, tile.batch, args.stride_b, B_TYPE), args.ldb, B_LAYOUT, tile,
                column),
        columns_left_(args.n - column) {}

  /// Odd quads load the halves of a step in the other order, to use the other banks of the cache.
  static DEVICE uint chunk_of(uint half) { return 4 * (half ^ quad() % 2) + lane_in_quad(); }

  DEVICE bool is_within_k(uint half, uint i) const {
    return B_LAYOUT == ALONG_K ? cursor_.has_chunk(chunk_of(half))
                               : cursor_.has_term(32 * half + transposed_term(i));
  }

  DEVICE Fragments unswapped(uint half) const {
    const bool swapped = quad() % 2 != 0;
    Fragments fragments;
    UNROLLED for (uint i = 0; i < 4; ++i) {
      const uint4 own = loaded_[half][i], other = loaded_[half ^ 1][i];
      fragments.columns[i] = {swapped ? other.x : own.x, swapped ? other.y : own.y,
                              swapped ? other.z : own.z, swapped ? other.w : own.w};
    }
    return fragments;
  }

  /// From eight columns of one term in each lane, to two terms of one column.
  static DEVICE uint transposed_word(uint4 chunk, uint column) {
    uint pair = __byte_perm(column < 2 ? chunk.x : chunk.y, column < 2 ? chunk.z : chunk.w,
                            column % 2 == 0 ? 0x5410 : 0x7632);
    asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(pair));
    return pair;
  }

  DEVICE Fragments transposed(uint half) const {
    const auto& terms = loaded_[half];
    Fragments fragments;
    UNROLLED for (uint i = 0; i < 4; ++i) {
      fragments.columns[i] = {transposed_word(terms[0], i), transposed_word(terms[1], i),
                              transposed_word(terms[2], i), transposed_word(terms[3], i)};
    }
    return fragments;
  }

  Cursor cursor_;
  int columns_left_;
  uint4 loaded_[2][4];
};

/// A producer thread's part of A.
class StagedOperand {
 public:
  DEVICE StagedOperand(const Arguments& args, const Tile& tile)
      : StagedOperand(
            args, tile,
            tile.row + (A_LAYOUT == ALONG_K ? 4 * own_warp() + lane() / 8 : 8 * lane_in_quad())) {}

  DEVICE void fetch() {
    UNROLLED for (uint i = 0; i < CHUNKS; ++i) {
      const bool along_k = A_LAYOUT == ALONG_K;
      const uint row = along_k ? 16 * i : i / 2 * 32;
      const char* from =
          along_k ? cursor_.at(row, lane() % 8 * 16) : cursor_.at(term_of(i), 2 * row);
      loaded_[i] = load_chunk_if((WHOLE_M || rows_left_ > int(row)) && is_within_k(i), from);
    }
  }

  /// stmatrix gathers word j of a quad's four lanes into one chunk, which is the order that B has.
  /// Each lane says where one of those 32 chunks goes.
  DEVICE void store(uint stage) {
    UNROLLED for (uint i = 0; i < CHUNKS; ++i) {
      const uint4 words = zero_unless(is_within_k(i), loaded_[i]);
#define STORE_MATRICES(options, address)                                                     \
  asm volatile("stmatrix.sync.aligned.m8n8.x4" options ".shared.b16 [%0], {%1, %2, %3, %4};" \
               :                                                                             \
               : "r"(address), "r"(words.x), "r"(words.y), "r"(words.z), "r"(words.w)        \
               : "memory")
      if (A_LAYOUT == ALONG_K) {
        const uint place = swizzled(4 * own_warp() + lane() % 8 / 2, lane() % 2 * 4 + lane() / 8);
        STORE_MATRICES("", stage + 16 * i * STEP_BYTES + place);
      } else {
        const uint place = swizzled(lane(), i % 2 * 4 + own_warp());
        STORE_MATRICES(".trans", stage + i / 2 * 32 * STEP_BYTES + place);
      }
    }
    cursor_.advance();
  }

 private:
  static constexpr uint CHUNKS = ROWS / 16;

  DEVICE StagedOperand(const Arguments& args, const Tile& tile, uint row)
      : cursor_(matrix_of(args.a, tile.batch, args.stride_a, A_TYPE), args.lda, A_LAYOUT, tile,
                row),
        rows_left_(args.m - row) {}

  static DEVICE uint own_warp() { return warp() - CONSUMER_WARPS; }
  static DEVICE uint term_of(uint i) { return i % 2 * 32 + transposed_term(own_warp()); }
  static DEVICE uint swizzled(uint row, uint chunk) {
    return row * STEP_BYTES + 16 * (chunk ^ row % 8);
  }

  DEVICE bool is_within_k(uint i) const {
    return A_LAYOUT == ALONG_K ? cursor_.has_chunk(lane() % 8) : cursor_.has_term(term_of(i));
  }

  Cursor cursor_;
  int rows_left_;
  uint4 loaded_[CHUNKS];
};

/// All that the producer does.
DEVICE void stage_tiles(const Arguments& args, uint tiles, DenseStages& stages) {
  give_up_registers<PRODUCER_REGISTERS>();
  for (uint turn = blockIdx.x; turn < tiles; turn += gridDim.x) {
    const Tile tile = locate_tile(args, turn);
    StagedOperand a(args, tile);
    ROLLED for (uint k = tile.k_begin; k < tile.k_end; k += step_terms()) {
      a.fetch();
      stages.wait_until_empty();
      a.store(stages.address());
      stages.mark_filled();
      stages.advance();
    }
  }
}
