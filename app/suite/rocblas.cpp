// rocblas-bench and hipblaslt-bench command lines, and rocBLAS's YAML.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "model/text.hpp"
#include "suite/rocblas_gemm.hpp"
#include "suite/tool_commands.hpp"

namespace onegpu::app {
namespace {

// clang-format off
constexpr auto blas_flags = std::to_array<ToolFlag>({
    {"function", 'f'}, {"precision", 'r'}, {"sizem", 'm'}, {"sizen", 'n'}, {"sizek", 'k'},
    {"transposeA"}, {"transposeB"}, {"transA"}, {"transB"}, {"alpha"}, {"beta"}, {"batch_count"},
    {"lda"}, {"ldb"}, {"ldc"}, {"ldd"}, {"stride_a"}, {"stride_b"}, {"stride_c"}, {"any_stride"},
    {"a_type"}, {"b_type"}, {"c_type"}, {"d_type"}, {"compute_type"}, {"bias_vector"},
    {"activation_type"}, {"scaleA"}, {"scaleB"}, {"scaleC"}, {"scaleD"}, {"scaleAlpha_vector"},
    {"amaxScaleA"}, {"amaxScaleB"}, {"amaxD"}, {"use_e"}, {"gradient"}, {"grouped_gemm"},
    {"swizzleA"}, {"swizzleB"}, {"name"}, {"call_count"},
    // The rest choose how the library computes or measures, not what.
    {"verify", 'v'}, {"iters", 'i'}, {"cold_iters", 'j'}, {"norm_check"}, {"unit_check", 'u'},
    {"res_check", 't'}, {"timing"}, {"alphai"}, {"betai"}, {"lde"}, {"stride_d"}, {"stride_e"},
    {"scale_type"}, {"bias_type"}, {"bias_source"}, {"aux_type"}, {"activation_arg1"},
    {"activation_arg2"}, {"algo"}, {"algo_method"}, {"solution_index"}, {"requested_solution"},
    {"flags"}, {"api"}, {"api_method"}, {"atomics_allowed"}, {"atomics_not_allowed"},
    {"atomics_mode"}, {"math_mode"}, {"batch_mode"}, {"initialization"}, {"arithmetic_check"},
    {"rotating"}, {"flush"}, {"flush_batch_count"}, {"flush_memory_size"}, {"workspace"},
    {"workspace_size"}, {"user_allocated_workspace"}, {"device"}, {"parallel_devices"},
    {"c_noalias_d"}, {"c_equal_d"}, {"outofplace"}, {"fortran"}, {"use_gpu_timer"},
    {"use_user_args"}, {"use_hipblaslt"}, {"print_kernel_info"}, {"log_function_name"},
    {"log_datatype"}, {"skip_slow_solution_ratio"}, {"splitk"}, {"wgm"}, {"category"},
    {"pointer_mode"}, {"pointer_mode_host"}, {"pointer_mode_device"}, {"HMM"}, {"pad"}});
// clang-format on

/// Of "gemm", "gemm_strided_batched_ex" and the like. Throws CannotRun for any other function.
Batching batching_of(std::string_view function, std::string_view shown) {
  for (const std::string_view ending : {"_64", "_ex"}) {
    if (function.ends_with(ending)) function.remove_suffix(ending.size());
  }
  if (function == "gemm") return Batching::none;
  if (function == "gemm_batched") return Batching::separate;
  if (function == "gemm_strided_batched") return Batching::strided;
  throw CannotRun(fmt::format("the function {} is not supported, only GEMM", in_quotes(shown)));
}

/// Looked up before the other flags, since another function has flags of its own.
std::string function_of(const ToolCommand& command, std::string_view otherwise) {
  for (std::size_t i = 0; i < command.arguments.size(); ++i) {
    const std::string word = lower_case(command.arguments[i].text);
    if (word == "--yaml" || word == "--data")
      throw CannotRun("its problems are in another file: run that");
    if (word.starts_with("--function=")) return word.substr(word.find('=') + 1);
    if ((word == "-f" || word == "--function") && i + 1 < command.arguments.size()) {
      return lower_case(command.arguments[i + 1].text);
    }
  }
  return std::string(otherwise);
}

void read_command(const ToolCommand& command, const std::function<BlasDialect()>& dialect_of,
                  Loader& loader) {
  ImportedRow row("gemm", command.text, command.place);
  row.set("count", command.repeats);
  row.add_to(loader, [&] {
    const BlasDialect dialect = dialect_of();
    ToolFlags flags(command.place);
    flags.parse(command.arguments, blas_flags);
    translate_blas_gemm(flags, dialect, row);
  });
}

std::string text_of(const Settings& entry) {
  std::vector<std::string> parts;
  for (const Setting& setting : entry) {
    if (setting.key == "call_count") continue;
    parts.push_back(fmt::format("{}: {}", setting.key, only_value(setting).text));
  }
  return fmt::format("{{{}}}", fmt::join(parts, ", "));
}

ToolFlags flags_of(const Settings& entry, const Place& place) {
  ToolFlags flags(place);
  for (const Setting& setting : entry) {
    if (setting.key == rocblas_function_key) continue;
    const bool is_size = setting.key == "m" || setting.key == "n" || setting.key == "k";
    const Word name{is_size ? "size" + setting.key : setting.key, setting.place};
    flags.set(find_tool_flag(name, blas_flags), only_value(setting), setting.place);
  }
  return flags;
}

}  // namespace

void read_rocblas_command(const ToolCommand& command, Loader& loader) {
  const auto dialect = [&] {
    const std::string function = function_of(command, "gemm");
    return BlasDialect{.type = "f32",
                       .leading = 128,
                       .stride = 16384,
                       .batching = batching_of(function, function)};
  };
  read_command(command, dialect, loader);
}

void read_hipblaslt_command(const ToolCommand& command, Loader& loader) {
  const auto dialect = [&] {
    const std::string function = function_of(command, "matmul");
    return BlasDialect{
        .type = "f16",
        .raises_input_strides = true,
        .computes_in_f32 = true,
        .batching = batching_of(function == "matmul" ? "gemm_strided_batched" : "", function)};
  };
  read_command(command, dialect, loader);
}

void read_rocblas_entry(const Settings& entry, const Place& place, std::uint64_t repeats,
                        Loader& loader) {
  ImportedRow row("gemm", text_of(entry), place);
  const Setting* calls = find_setting(entry, "call_count");
  const std::int64_t call_count =
      calls == nullptr ? 1 : foreign_size(only_value(*calls), calls->key);
  row.set("count", repeats * static_cast<std::uint64_t>(call_count));
  if (const Setting* name = find_setting(entry, "name")) row.set("name", only_value(*name));
  row.add_to(loader, [&] {
    const std::string given =
        lower_case(only_value(*find_setting(entry, rocblas_function_key)).text);
    std::string_view function = given;
    if (function.starts_with("rocblas_")) function.remove_prefix(function.find('_') + 1);
    // In rocblas_sgemm, the letter is the type.
    const bool typed = function.find("gemm") == 1;
    const BlasDialect dialect{.type = typed ? function.substr(0, 1) : "f32",
                              .batching = batching_of(function.substr(typed ? 1 : 0), given)};
    translate_blas_gemm(flags_of(entry, place), dialect, row);
  });
}

}  // namespace onegpu::app
