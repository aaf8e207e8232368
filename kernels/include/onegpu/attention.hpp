// Scaled dot-product attention: O = softmax(scale * Q K^T + mask) V, for each head.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "onegpu/capabilities.hpp"
#include "onegpu/plan.hpp"
#include "onegpu/types.hpp"

namespace onegpu {

/// The axes of Q, K, V and O: batch, head, position in the sequence, and element of the head.
enum class AttentionLayout { bhsd, bshd };

inline constexpr std::array<std::string_view, 2> attention_layout_names{"bhsd", "bshd"};

inline constexpr std::uint64_t max_head_dim = 576;

/// All tensors are dense. A query that sees no key gives zeros.
struct AttentionProblem {
  std::uint64_t heads = 0, queries = 0, keys = 0, head_dim = 0;
  std::uint64_t batch = 1;
  /// Divides `heads`: head h uses K and V of h / (heads / kv_heads). 0 is `heads`.
  std::uint64_t kv_heads = 0;
  std::uint64_t value_dim = 0;  ///< 0 is `head_dim`.
  std::optional<float> scale;   ///< Absent is 1 / sqrt(head_dim).
  /// Query i stands at position i + keys - queries, and sees no key after that.
  bool causal = false;
  /// A query sees only so many keys, up to its own, so this implies `causal`. 0 is no limit.
  std::uint64_t window = 0;
  /// A (queries, keys) tensor, shared by the heads and the batch, is added to the scores.
  bool mask = false;
  /// A score x becomes softcap * tanh(x / softcap), after the scale and before the mask. 0 is none.
  float softcap = 0;
  float alibi = 0;  ///< ggml's max_bias: the mask is multiplied by each head's slope. 0 is none.
  /// One more f32 score for each head, which counts in the softmax's sum and has no value.
  bool sinks = false;
  AttentionLayout layout = AttentionLayout::bhsd;
  /// Positions that K and V have room for. Those beyond `keys` are never read. 0 is `keys`.
  std::uint64_t capacity = 0;
  DType dtype = DType::f32;  ///< Of Q, K and V, unless they have their own.
  /// K and V may have a block type of 32 weights, along a head.
  std::optional<DType> dtype_q, dtype_k, dtype_v;
  DType dtype_o = DType::f32;
  DType dtype_mask = DType::f32;
  /// Besides, a fast kernel may round the softmax's weights to V's type, or to f16 for a block
  /// type.
  Narrowing narrow_to = Narrowing::none;
  DType accumulate = DType::f32;  ///< f16 lets a fast kernel keep its sums in f16.

  [[nodiscard]] DType type_q() const { return dtype_q.value_or(dtype); }
  [[nodiscard]] DType type_k() const { return dtype_k.value_or(dtype); }
  [[nodiscard]] DType type_v() const { return dtype_v.value_or(dtype); }

  bool operator==(const AttentionProblem&) const = default;
};

/// The problem with its kv_heads, value_dim, scale, causal and capacity filled in.
/// Throws InvalidArgument.
AttentionProblem resolve(const AttentionProblem& problem);

/// Its operands are q, k, v, o, mask and sinks. Throws InvalidArgument or Unsupported.
Plan plan(const AttentionProblem& problem, const Capabilities& device,
          const KernelOptions& options = {});

std::vector<VariantInfo> attention_variants(const Capabilities& device);

/// The variants that take the problem on a device that has all they need. Throws InvalidArgument.
std::vector<std::string> variants_taking(const AttentionProblem& problem,
                                         const KernelOptions& options);

// The routines of deterministic mode, with the kernels' bits. docs/attention.md has its steps.

/// It rescales its sums once for each block of so many keys, counted from key 0.
inline constexpr std::uint64_t deterministic_key_block = 32;
/// e^-x for x >= 0, and 0 beyond 60.
float softmax_decay(float x);
/// 1 / x for x >= 1.
float softmax_reciprocal(float x);
/// What the mask is multiplied by for a head: 1 without ALiBi.
float alibi_slope(const AttentionProblem& problem, std::uint64_t head);

}  // namespace onegpu
