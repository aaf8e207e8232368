#include "import/rocblas/flags.hpp"

#include <array>

namespace onegpu::app {
namespace {

// clang-format off
constexpr auto flags_of_both = std::to_array<ToolFlag>({
    {"function", 'f'}, {"precision", 'r'}, {"sizem", 'm'}, {"sizen", 'n'}, {"sizek", 'k'},
    {"transposeA"}, {"transposeB"}, {"transA"}, {"transB"}, {"alpha"}, {"beta"}, {"batch_count"},
    {"lda"}, {"ldb"}, {"ldc"}, {"ldd"}, {"stride_a"}, {"stride_b"}, {"stride_c"}, {"any_stride"},
    {"a_type"}, {"b_type"}, {"c_type"}, {"d_type"}, {"compute_type"}, {"bias_vector"},
    {"activation_type"}, {"scaleA"}, {"scaleB"}, {"scaleC"}, {"scaleD"}, {"scaleAlpha_vector"},
    {"amaxScaleA"}, {"amaxScaleB"}, {"amaxD"}, {"use_e"}, {"gradient"}, {"grouped_gemm"},
    {"swizzleA"}, {"swizzleB"}, {"name"}, {"call_count"}, {"swizzle_a"}, {"swizzle_b"},
    {"bias_stride"}, {"compute_input_typeA"}, {"compute_input_typeB"}, {"math_mode"},
    // The rest choose how the library computes or measures, not what.
    {"verify", 'v'}, {"iters", 'i'}, {"cold_iters", 'j'}, {"norm_check"}, {"unit_check", 'u'},
    {"res_check", 't'}, {"timing"}, {"alphai"}, {"betai"}, {"lde"}, {"stride_d"}, {"stride_e"},
    {"scale_type"}, {"bias_type"}, {"bias_source"}, {"aux_type"}, {"activation_arg1"},
    {"activation_arg2"}, {"algo"}, {"algo_method"}, {"solution_index"}, {"requested_solution"},
    {"flags"}, {"api"}, {"api_method"}, {"atomics_allowed"}, {"atomics_not_allowed"},
    {"atomics_mode"}, {"adaptive"}, {"batch_mode"}, {"initialization"}, {"arithmetic_check"},
    {"rotating"}, {"flush"}, {"flush_batch_count"}, {"flush_memory_size"}, {"workspace"},
    {"workspace_size"}, {"user_allocated_workspace"}, {"device"}, {"parallel_devices"},
    {"c_noalias_d"}, {"c_equal_d"}, {"outofplace"}, {"fortran"}, {"use_gpu_timer"},
    {"use_user_args"}, {"use_hipblaslt"}, {"print_kernel_info"}, {"log_function_name"},
    {"log_datatype"}, {"skip_slow_solution_ratio"}, {"splitk"}, {"wgm"}, {"category"},
    {"pointer_mode"}, {"pointer_mode_host"}, {"pointer_mode_device"}, {"HMM"}, {"pad"},
    {"int4_encoding"}, {"rotating_buffer"}, {"solution_name"}, {"kernel_name"}});
// clang-format on

}  // namespace

std::span<const ToolFlag> blas_flags() { return flags_of_both; }

void set_blas_key(const Word& key, const Word& value, ToolFlags& flags) {
  const bool is_size = key.text == "m" || key.text == "n" || key.text == "k";
  const Word name{is_size ? "size" + key.text : key.text, key.place};
  flags.set(find_tool_flag(name, blas_flags()), value, key.place);
}

}  // namespace onegpu::app
