// Attention as the work of its families.
#include <array>
#include <utility>

#include "attention/families.hpp"
#include "choice/selection.hpp"

namespace onegpu {
namespace planning {

const Table<AttentionFamily>& attention_table() {
  static const Table<AttentionFamily> table(
      "attention", {attention_prompt(), attention_split_kv(), attention_plain()});
  return table;
}

namespace {

/// Shaders count lines and keys in 32 bits, and reach a step's keys from one address.
void require_countable(const Attention& a) {
  constexpr std::uint64_t most_lines = std::uint64_t{1} << 30;
  constexpr std::uint64_t most_keys = max_indexed_bytes / sizeof(float);
  constexpr std::uint64_t most_interleaved_heads = 4096;
  require_within("batch x heads x queries", a.all_rows(), most_lines);
  require_within("batch x kv_heads x capacity", a.all_kv_heads() * a.capacity, most_lines);
  require_within("keys", a.keys, most_keys);
  if (a.layout == AttentionLayout::bshd) {
    require_within("kv_heads, in the layout bshd,", a.kv_heads, most_interleaved_heads);
  }
}

Task attention_task(const AttentionProblem& problem) {
  const Attention a{resolve(problem)};
  require_countable(a);
  const std::uint64_t positions = a.all_kv_heads() * a.capacity;
  return task_for(attention_table(), a,
                  {{"q", 0, bytes_of(a.type_q(), a.all_rows() * a.head_dim)},
                   {"k", 0, bytes_of(a.type_k(), positions * a.head_dim)},
                   {"v", 0, bytes_of(a.type_v(), positions * a.value_dim)},
                   {"o", 0, bytes_of(a.dtype_o, a.all_rows() * a.value_dim), true},
                   {"mask", 0, a.mask ? bytes_of(a.dtype_mask, a.queries * a.keys) : 0},
                   {"sinks", 0, a.sinks ? bytes_of(DType::f32, a.heads) : 0}});
}

}  // namespace
}  // namespace planning

Plan plan(const AttentionProblem& problem, const Capabilities& device,
          const KernelOptions& options) {
  KernelOptions unprepared = options;
  unprepared.prepared = false;  // Attention has no constant operand.
  return planning::select(planning::attention_task(problem), device, unprepared);
}

std::vector<VariantInfo> attention_variants(const Capabilities& device) {
  constexpr std::array types{DType::f32, DType::f16, DType::bf16};
  return planning::describe(planning::attention_table().variants(), types, device);
}

std::vector<std::string> variants_taking(const AttentionProblem& problem,
                                         const KernelOptions& options) {
  try {
    return planning::names_taking(planning::attention_task(problem), options);
  } catch (const Unsupported&) {
    return {};
  }
}

}  // namespace onegpu
