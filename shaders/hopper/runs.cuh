// The decoders of the most common block types. Of each 128 weights of a row, the four lanes of a
// quad take a run of 32 each: two groups of 16 neighbours, which lie half of RUN_SPAN apart.
#pragma once

#include "hopper/halves.cuh"
#include "hopper/loads.cuh"

/// Bytes at any address, loaded as the aligned chunks around them.
template <uint Bytes, uint Alignment>
class Window {
 public:
  static constexpr uint WORDS = (Bytes + 3) / 4;

  DEVICE void fetch(const char* first) {
    const auto around = [](const char* byte) { return byte - reinterpret_cast<uint64>(byte) % 16; };
    UNROLLED for (uint i = 0; i + 1 < CHUNKS; ++i) chunks_[i] = load_chunk(around(first) + 16 * i);
    chunks_[CHUNKS - 1] = load_chunk(around(first + Bytes - 1));
    skew_ = reinterpret_cast<uint64>(first);
  }

  DEVICE void align(uint (&aligned)[WORDS]) const {
    uint words[4 * CHUNKS + 4] = {};
    memcpy(words, chunks_, sizeof chunks_);
    UNROLLED for (uint i = 0; i < WORDS + 2; ++i) words[i] = skew_ & 8 ? words[i + 2] : words[i];
    UNROLLED for (uint i = 0; i < WORDS + 1; ++i) words[i] = skew_ & 4 ? words[i + 1] : words[i];
    UNROLLED for (uint i = 0; i < WORDS; ++i) {
      aligned[i] = __funnelshift_r(words[i], words[i + 1], 8 * skew_);
    }
  }

 private:
  static constexpr uint CHUNKS = (Bytes + 16 - Alignment + 15) / 16;
  uint4 chunks_[CHUNKS];
  uint skew_;
};

/// A weight is a level times the scale of its group, plus the minimum. The codes are in bytes.
struct Run {
  uint codes[8];
  float scales[2], minimums[2];
};

DEVICE uint word_of(uint4 chunk, uint i) {
  return i == 0 ? chunk.x : i == 1 ? chunk.y : i == 2 ? chunk.z : chunk.w;
}

DEVICE uint nibbles(uint word, uint group) { return word >> 4 * group & 0x0f0f0f0f; }

/// Codes 0 and 1 of a word, or 2 and 3, as the low bytes of two halves.
DEVICE uint code_pair(uint codes, uint pair, uint high_byte) {
  return __byte_perm(codes, high_byte, pair == 0 ? 0x4140 : 0x4342);
}

DEVICE uint scaled_in_f32(uint type, uint levels, float scale) {
  return narrow_pair(type, widen(F16, levels) * scale, widen(F16, levels >> 16) * scale);
}

// A decoder fetches run `number` of a row, and later unpacks it. Then it gives the weights of each
// word of codes in two pairs, rounded once to `type`.

/// For types whose scale is an f16, and whose level is its code less a bias.
template <uint Bias>
struct LinearCodes {
  /// A code becomes the last places of 1024, in an f16.
  static DEVICE uint weights(uint type, const Run& run, uint word, uint pair) {
    const uint levels =
        subtract_halves(code_pair(run.codes[word], pair, 0x64), (0x6400 + Bias) * 0x10001);
    const float scale = run.scales[word / 4];
    const uint by_f32 = scaled_in_f32(type, levels, scale);
    return type == F16 ? multiply_halves(levels, narrow_pair(F16, scale, scale)) : by_f32;
  }
};

/// Scale, nibbles.
struct Q4_0Decoder : LinearCodes<8> {
  Window<18, 2> block;

  DEVICE void fetch(const char* row, uint number) { block.fetch(row + 18 * number); }

  DEVICE Run unpack(uint) const {
    uint words[5];
    block.align(words);
    Run run{.scales = {widen(F16, words[0]), widen(F16, words[0])}};
    UNROLLED for (uint i = 0; i < 8; ++i) {
      run.codes[i] = nibbles(__funnelshift_r(words[i % 4], words[i % 4 + 1], 16), i / 4);
    }
    return run;
  }
};

/// Scale, signed bytes.
struct Q8_0Decoder : LinearCodes<128> {
  Window<34, 2> block;

  DEVICE void fetch(const char* row, uint number) { block.fetch(row + 34 * number); }

  DEVICE Run unpack(uint) const {
    uint words[9];
    block.align(words);
    Run run{.scales = {widen(F16, words[0]), widen(F16, words[0])}};
    UNROLLED for (uint i = 0; i < 8; ++i) {
      run.codes[i] = __funnelshift_r(words[i], words[i + 1], 16) ^ 0x80808080;
    }
    return run;
  }
};

/// An exponent, nibbles of e2m1. The scale is 2^(exponent - 128), for levels of twice their value.
struct Mxfp4Decoder {
  Window<17, 1> block;

  DEVICE void fetch(const char* row, uint number) { block.fetch(row + 17 * number); }

  /// Each code becomes the high byte of the f16 that is 2^-14 of its value.
  DEVICE Run unpack(uint) const {
    uint words[5];
    block.align(words);
    const uint exponent = words[0] & 0xff;
    const float scale = __uint_as_float(exponent < 2 ? 0x200000 << exponent : (exponent - 1) << 23);
    Run run{.scales = {scale, scale}};
    UNROLLED for (uint i = 0; i < 8; ++i) {
      const uint high = __funnelshift_r(words[i % 4], words[i % 4 + 1], 8) << (i < 4 ? 4 : 0);
      run.codes[i] = (high & 0x80808080) | (high >> 3 & 0x0e0e0e0e);
    }
    return run;
  }

  static DEVICE uint weights(uint type, const Run& run, uint word, uint pair) {
    constexpr uint TWO_TO_THE_15 = 0x78007800;
    const uint halves = __byte_perm(run.codes[word], 0, pair == 0 ? 0x1404 : 0x3424);
    return scaled_in_f32(type, multiply_halves(halves, TWO_TO_THE_15), run.scales[word / 4]);
  }
};

/// q4_k and q5_k: scale, minimum, 12 bytes of 6-bit pairs, for q5_k the fifth bits, and nibbles.
template <bool HasFifthBits>
struct PairedScalesDecoder {
  uint4 head, low_bits, fifth_bits;

  DEVICE void fetch(const char* row, uint number) {
    const char* block = row + number / 8 * (HasFifthBits ? 176 : 144);
    head = load_chunk(block);
    low_bits = load_chunk(block + (HasFifthBits ? 48 : 16) + number % 8 * 16);
    if (HasFifthBits) fifth_bits = load_chunk(block + 16 + number % 2 * 16);
  }

  DEVICE Run unpack(uint number) const {
    // The last four pairs have their low nibbles in the last word, and their top bits in the
    // others.
    const auto six_bits = [&](uint first_four, uint group) {
      const uint last_four = nibbles(head.w, group) | (first_four >> 2 & 0x30303030);
      return (number % 8 < 4 ? first_four : last_four) >> number / 2 % 2 * 16;
    };
    const uint scales = six_bits(head.y, 0), minimums = six_bits(head.z, 1);
    Run run;
    UNROLLED for (uint group = 0; group < 2; ++group) {
      run.scales[group] = widen(F16, head.x) * float(scales >> 8 * group & 63);
      run.minimums[group] = -widen(F16, head.x >> 16) * float(minimums >> 8 * group & 63);
    }
    UNROLLED for (uint i = 0; i < 8; ++i) {
      run.codes[i] = nibbles(word_of(low_bits, i % 4), i / 4);
      if (!HasFifthBits) continue;
      run.codes[i] |= word_of(fifth_bits, i % 4) >> (number & 6) << (4 - i / 4) & 0x10101010;
    }
    return run;
  }

  /// A code, taken as the bits of a subnormal f16, is 2^-24 of its value.
  static DEVICE uint weights(uint type, const Run& run, uint word, uint pair) {
    const uint halves = code_pair(run.codes[word], pair, 0);
    const auto weight = [&](uint half) {
      return fmaf(widen(F16, half), run.scales[word / 4] * 0x1p24F, run.minimums[word / 4]);
    };
    return narrow_pair(type, weight(halves), weight(halves >> 16));
  }
};
