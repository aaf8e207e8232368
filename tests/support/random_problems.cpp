#include "support/random_problems.hpp"

#include <algorithm>
#include <cstdlib>
#include <string>

#include "model/operation.hpp"
#include "onegpu/detail/rounding.hpp"
#include "onegpu/error.hpp"
#include "ops/random.hpp"

namespace onegpu::app::test {
namespace {

class Dice {
 public:
  explicit Dice(std::uint64_t key) : key_(key) {}

  std::uint64_t between(std::uint64_t low, std::uint64_t high) {
    return low + random_bits(key_, count_++) % (high - low + 1);
  }
  bool one_in(std::uint64_t n) { return between(1, n) == 1; }
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[between(0, choices.size() - 1)];
  }
  /// Tiny, on or beside a multiple of a tile, or anything up to `most`.
  std::uint64_t size(std::uint64_t most) {
    const std::uint64_t kind = between(0, 5);
    if (kind == 0) return between(1, 4);
    if (kind > 3) return between(1, most);
    const std::uint64_t tile = std::min(most, pick<std::uint64_t>({8, 16, 32, 64, 128}));
    const std::uint64_t multiple = tile * between(1, most / tile);
    return kind == 1 ? multiple + between(0, 2) - 1 : multiple;
  }
  std::uint64_t padding() { return pick<std::uint64_t>({0, 0, 0, 1, 3, 8}); }
  DType dtype() { return pick({DType::f32, DType::f16, DType::bf16}); }
  Narrowing narrowing() {
    return one_in(3) ? pick({Narrowing::tf32, Narrowing::tf32, Narrowing::f16, Narrowing::bf16})
                     : Narrowing::none;
  }
  DType sum_type() { return one_in(6) ? DType::f16 : DType::f32; }
  Activation activation() {
    if (one_in(2)) return {};
    const auto kind = static_cast<ActivationKind>(between(1, activation_names.size() - 1));
    return kind == ActivationKind::clip ? Activation{kind, -1, 6} : Activation::with_defaults(kind);
  }

 private:
  std::uint64_t key_, count_ = 0;
};

ConvProblem any_conv(Dice& dice) {
  ConvProblem p{.batch = dice.between(1, 3),
                .height = dice.one_in(8) ? 1 : dice.size(20),
                .width = dice.size(32)};
  p.kernel_h = p.kernel_w = 1;
  if (!dice.one_in(5)) {
    for (auto* kernel : {&p.kernel_h, &p.kernel_w})
      *kernel = dice.pick<std::uint64_t>({1, 2, 3, 3, 3, 5, 7});
    for (auto* step : {&p.stride_h, &p.stride_w, &p.dilation_h, &p.dilation_w}) {
      *step = dice.pick<std::uint64_t>({1, 1, 1, 2, 3});
    }
    if (dice.one_in(4))
      p.auto_pad = dice.pick({AutoPad::same_upper, AutoPad::same_lower, AutoPad::valid});
    for (auto* pad : {&p.pad_top, &p.pad_left, &p.pad_bottom, &p.pad_right}) {
      if (p.auto_pad == AutoPad::none) *pad = dice.pick<std::uint64_t>({0, 0, 1, 1, 2, 4});
    }
  }
  const bool depthwise = dice.one_in(5);
  p.groups = depthwise ? dice.size(16) : dice.pick<std::uint64_t>({1, 1, 1, 2, 3});
  p.in_channels = p.groups * (depthwise ? 1 : dice.size(32 / p.groups));
  p.out_channels = p.groups * (depthwise ? dice.between(1, 3) : dice.size(136 / p.groups));
  p.dtype = dice.dtype();
  p.bias = dice.one_in(2);
  p.residual = dice.one_in(3);
  p.activation = dice.activation();
  return p;
}

/// Gives it any layout and direction, and perhaps a transposition and a depth.
void make_general(ConvProblem& p, Dice& dice) {
  p.layout = dice.pick({ConvLayout::nchw, ConvLayout::nhwc});
  p.direction = static_cast<ConvDirection>(dice.between(0, 2));
  if (p.direction != ConvDirection::forward) {
    p.bias = p.residual = false;
    p.activation = {};
  }
  p.transposed = dice.one_in(3);
  if (p.transposed || dice.one_in(2)) {
    p.height = dice.between(1, 8);
    p.width = dice.between(1, 12);
  }
  if (dice.one_in(4)) {
    p.depth = dice.between(1, 5);
    p.kernel_d = dice.between(1, 3);
    p.stride_d = dice.pick<std::uint64_t>({1, 1, 2, 3});
    p.dilation_d = dice.pick<std::uint64_t>({1, 1, 2});
    for (auto* pad : {&p.pad_front, &p.pad_back}) {
      if (p.auto_pad == AutoPad::none) *pad = dice.between(0, 2);
    }
  }
  if (dice.one_in(3)) {  // Some kernels take only whole vectors of 16-bit channels.
    p.layout = ConvLayout::nhwc;
    p.dtype = dice.pick({DType::f16, DType::f16, DType::bf16});
    p.groups = std::min<std::uint64_t>(p.groups, 3);
    p.in_channels = p.groups * 8 * dice.between(1, 4);
    p.out_channels = p.groups * 8 * dice.between(1, 6);
    p.kernel_w = std::min<std::uint64_t>(p.kernel_w, 3);
  }
  if (!p.transposed) return;
  p.output_pad_h = dice.between(0, std::max(p.stride_h, p.dilation_h) - 1);
  p.output_pad_w = dice.between(0, std::max(p.stride_w, p.dilation_w) - 1);
  p.output_pad_d = dice.between(0, std::max(p.stride_d, p.dilation_d) - 1);
}

void make_integer(GemmProblem& p, Dice& dice) {
  p.dtype_a = dice.pick({DType::s8, DType::s8, DType::u8});
  p.dtype_b = dice.pick({DType::s8, DType::s8, DType::u8});
  p.scales = dice.one_in(2);
  if (p.scales || dice.one_in(3)) return;
  p.dtype_c = DType::s32;
  p.alpha = 1;
  p.beta = 0;
  p.bias = false;
  p.activation = {};
}

void make_quantised(GemmProblem& p, Dice& dice) {
  p.dtype_b = static_cast<DType>(
      dice.between(static_cast<std::uint64_t>(DType::q4_0), type_table.size() - 1));
  const std::uint64_t block = traits(p.type_b()).block_elements;
  p.k = round_up(p.k, block);
  p.lda = (p.trans_a ? p.m : p.k) + dice.padding();
  p.ldb = p.k + block * dice.pick<std::uint64_t>({0, 0, 0, 1});
  p.offset_b = block * dice.padding();
  p.stride_a.reset();
  p.stride_b = dice.one_in(2) ? 0 : p.n * p.ldb;
}

}  // namespace

std::uint64_t setting(const char* variable, std::uint64_t usual) {
  const char* text = std::getenv(variable);
  return text == nullptr ? usual : std::stoull(text);
}

Problem random_gemm(std::uint64_t seed) {
  Dice dice(random_key(seed, "gemm"));
  // A long sum over a small output is split among workgroups.
  const bool deep = dice.one_in(6);
  GemmProblem p{.m = dice.size(deep ? 24 : 160),
                .n = dice.size(deep ? 40 : 272),
                .k = dice.size(deep ? 4200 : 160),
                .dtype = dice.dtype(),
                .trans_a = dice.one_in(2),
                .trans_b = dice.one_in(2),
                .alpha = dice.one_in(16) ? 0 : dice.pick({1.0F, 1.0F, -2.0F, 0.3F}),
                .beta = dice.pick({0.0F, 0.0F, 1.0F, -0.7F}),
                .batch = dice.pick<std::uint64_t>({1, 1, 2, 3}),
                .bias = dice.one_in(3),
                .activation = dice.activation()};
  if (dice.one_in(2)) return p;
  p.lda = (p.trans_a ? p.m : p.k) + dice.padding();
  p.ldb = (p.trans_b ? p.k : p.n) + dice.padding();
  p.ldc = p.n + dice.padding();
  for (auto* offset : {&p.offset_a, &p.offset_b, &p.offset_c}) *offset = dice.padding();
  const auto input_stride = [&](std::uint64_t dense) {
    return dice.pick<std::uint64_t>({0, dense / 2, dense, dense + 1, dense + 8});
  };
  p.stride_a = input_stride((p.trans_a ? p.k : p.m) * p.lda);
  p.stride_b = input_stride((p.trans_b ? p.n : p.k) * p.ldb);
  p.stride_c = p.m * p.ldc + dice.padding();
  if (dice.one_in(6)) {  // The matrices of C lie side by side.
    p.stride_c = p.ldc;
    p.ldc *= p.batch;
  }
  return p;
}

Problem random_conv(std::uint64_t seed) {
  for (Dice dice(random_key(seed, "conv"));;) {
    try {
      const ConvProblem p = any_conv(dice);
      resolve(p);
      return p;
    } catch (const InvalidArgument&) {
      continue;  // The kernel is larger than the padded image.
    }
  }
}

Problem random_typed_gemm(std::uint64_t seed) {
  Dice dice(random_key(seed, "types"));
  auto p = std::get<GemmProblem>(random_gemm(seed));
  p.dtype_c = dice.dtype();
  const std::uint64_t kind = dice.between(0, 3);
  if (kind == 0) {
    make_integer(p, dice);
  } else if (kind == 1) {
    if (dice.one_in(2)) p.dtype_b = dice.dtype();
    p.narrow_to = dice.narrowing();
    p.accumulate = dice.sum_type();
  } else {
    make_quantised(p, dice);
    if (dice.one_in(3)) p.narrow_to = Narrowing::q8;
  }
  return p;
}

Problem random_routed_gemm(std::uint64_t seed) {
  Dice dice(random_key(seed, "experts"));
  auto p = std::get<GemmProblem>(dice.one_in(3) ? random_gemm(seed) : random_typed_gemm(seed));
  p.experts = dice.pick<std::uint64_t>({1, 2, 3, 5, 9});
  p.experts_used = dice.between(1, std::min<std::uint64_t>(*p.experts, 3));
  p.a_per_expert = dice.one_in(3);
  p.routing = static_cast<Routing>(dice.between(0, 2));
  p.n = std::min(p.n, dice.size(140));
  p.k = std::min<std::uint64_t>(p.k, 768);
  p.batch = 1;
  p.trans_a = false;
  p.lda = p.k + dice.padding();
  p.stride_a = p.stride_b = p.stride_c = std::nullopt;
  p.ldb = 0;
  if (dice.one_in(2)) p.ldc = 0;
  if (!is_block(p.type_b()) && dice.one_in(2)) {  // As a model has its weights.
    p.trans_b = true;
    p.k = round_up(p.k, 8);
    p.lda = p.offset_b = 0;
  }
  if (dice.one_in(3)) p.stride_b = *resolve(p).stride_b + 8 * traits(p.type_b()).block_elements;
  return p;
}

Problem random_typed_conv(std::uint64_t seed) {
  Dice dice(random_key(seed, "types"));
  auto p = std::get<ConvProblem>(random_conv(seed));
  p.dtype_w = dice.dtype();
  p.dtype_y = dice.dtype();
  p.narrow_to = dice.narrowing();
  p.accumulate = dice.sum_type();
  return p;
}

Problem random_general_conv(std::uint64_t seed) {
  for (Dice dice(random_key(seed, "general"));;) {
    ConvProblem p = any_conv(dice);
    make_general(p, dice);
    if (dice.one_in(4)) {
      p.dtype_w = dice.dtype();
      p.dtype_y = dice.dtype();
      p.narrow_to = dice.narrowing();
      p.accumulate = dice.sum_type();
    }
    try {
      resolve(p);
      return p;
    } catch (const InvalidArgument&) {
      continue;  // It has no output.
    }
  }
}

Case random_case_in_any_mode(const Problem& problem, std::uint64_t seed) {
  Case the_case{.problem = problem,
                .mode = seed % 3 == 0 ? Mode::deterministic : Mode::fast,
                .verify = seed % 7 == 0 ? Verify::sampled : Verify::automatic,
                .fill = static_cast<Fill>(seed % fill_names.size()),
                .seed = seed,
                .iterations = 1};
  try {
    validate(the_case.problem, the_case.mode);
  } catch (const InvalidArgument&) {
    the_case.mode = Mode::fast;
  }
  return the_case;
}

Problem random_size_keeping_depthwise(std::uint64_t seed) {
  Dice dice(random_key(seed, "depthwise"));
  ConvProblem p{.batch = dice.between(1, 3), .height = dice.size(20), .width = dice.size(40)};
  p.kernel_h = dice.pick<std::uint64_t>({1, 2, 3, 3, 3, 9});
  p.kernel_w = dice.one_in(3) ? dice.between(1, 9 / p.kernel_h) : 9 / p.kernel_h;
  p.dilation_h = dice.pick<std::uint64_t>({1, 1, 2, 4});
  p.dilation_w = dice.pick<std::uint64_t>({1, 1, 2, 4});
  const std::uint64_t down = (p.kernel_h - 1) * p.dilation_h;
  const std::uint64_t across = (p.kernel_w - 1) * p.dilation_w;
  p.pad_top = dice.between(0, down);
  p.pad_bottom = down - p.pad_top;
  p.pad_left = dice.between(0, across);
  p.pad_right = across - p.pad_left;
  p.in_channels = p.groups = dice.between(1, 9);
  p.out_channels = p.groups * dice.pick<std::uint64_t>({1, 1, 1, 2});
  p.dtype = dice.dtype();
  p.bias = dice.one_in(2);
  p.residual = dice.one_in(3);
  p.activation = dice.activation();
  return p;
}

Problem random_filter(std::uint64_t seed) {
  Dice dice(random_key(seed, "filter"));
  FilterProblem p{.width = dice.size(272),
                  .height = dice.size(144),
                  .pixel = dice.pick({Pixel::rgba8, Pixel::r32f}),
                  .kind = dice.pick({FilterKind::box, FilterKind::gaussian, FilterKind::custom}),
                  .radius = dice.pick<std::uint64_t>({0, 1, 1, 2, 3, 4, 5, 8, 13, 18}),
                  .border = static_cast<Border>(dice.between(0, 3))};
  p.pitch = (p.width + dice.padding()) * pixel_bytes;
  p.keep_alpha = p.pixel == Pixel::rgba8 && dice.one_in(3);
  if (p.kind == FilterKind::gaussian) p.sigma = dice.pick({0.0F, 0.4F, 6.0F});
  // A single row or column of weights is separable.
  if (p.kind == FilterKind::custom)
    (dice.one_in(2) ? p.kernel_h : p.kernel_w) = dice.pick({1, 3, 7});
  if (dice.one_in(5)) p.border = Border::skip;
  if (p.pixel == Pixel::rgba8 && !p.keep_alpha && dice.one_in(3))
    p.set_alpha = dice.between(0, 255);
  if (p.kind != FilterKind::custom && dice.one_in(3))
    p.axis = dice.pick({FilterAxis::x, FilterAxis::y});
  return p;
}

Problem random_attention(std::uint64_t seed, std::uint64_t widest_head) {
  Dice dice(random_key(seed, "attention"));
  const std::uint64_t widest =
      std::min(widest_head, dice.pick<std::uint64_t>({32, 64, 128, 256, 576}));
  AttentionProblem p{.queries = dice.one_in(3) ? 1 : dice.size(96),
                     .keys = dice.size(dice.one_in(4) ? 1024 : 160),
                     .head_dim = std::min(dice.size(widest), widest),
                     .batch = dice.between(1, 2),
                     .kv_heads = dice.between(1, 3),
                     .value_dim = dice.one_in(3) ? std::min(dice.size(widest), widest) : 0,
                     .causal = dice.one_in(2),
                     .window = dice.one_in(4) ? dice.size(128) : 0,
                     .mask = dice.one_in(3),
                     .softcap = dice.pick({0.0F, 0.0F, 0.0F, 2.0F, 50.0F}),
                     .sinks = dice.one_in(4),
                     .layout = dice.pick({AttentionLayout::bhsd, AttentionLayout::bshd}),
                     .dtype = dice.dtype(),
                     .dtype_o = dice.dtype(),
                     .narrow_to = dice.narrowing(),
                     .accumulate = dice.sum_type()};
  p.heads = p.kv_heads * dice.pick<std::uint64_t>({1, 1, 2, 3, 7});
  p.capacity = p.keys + dice.padding();
  if (dice.one_in(4)) p.scale = dice.pick({1.0F, 0.02F, -0.5F});
  if (p.mask) p.dtype_mask = dice.dtype();
  if (p.mask && dice.one_in(3)) p.alibi = 8;
  if (dice.one_in(4)) p.dtype_q = DType::f32;
  const auto any_block = [&](std::uint64_t& width) {
    width = round_up(std::max(width, std::uint64_t{1}), 32);
    return dice.pick({DType::q4_0, DType::q4_1, DType::q5_0, DType::q5_1, DType::q8_0,
                      DType::iq4_nl, DType::mxfp4});
  };
  if (dice.one_in(4)) p.dtype_k = any_block(p.head_dim);
  if (dice.one_in(4)) p.dtype_v = any_block(p.value_dim);
  return p;
}

}  // namespace onegpu::app::test
