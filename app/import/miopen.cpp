#include "import/miopen.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "import/log/commands.hpp"
#include "import/log/tool_flags.hpp"
#include "model/text.hpp"

namespace onegpu::app {
namespace {

// clang-format off
constexpr auto miopen_flags = std::to_array<ToolFlag>({
    {"batchsize", 'n'}, {"in_channels", 'c'}, {"out_channels", 'k'}, {"group_count", 'g'},
    {"in_h", 'H'}, {"in_w", 'W'}, {"fil_h", 'y'}, {"fil_w", 'x'}, {"pad_h", 'p'}, {"pad_w", 'q'},
    {"conv_stride_h", 'u'}, {"conv_stride_w", 'v'}, {"dilation_h", 'l'}, {"dilation_w", 'j'},
    {"bias", 'b'}, {"forw", 'F'}, {"mode", 'm'}, {"pad_mode", 'z'}, {"pad_val", 'r'},
    {"in_layout", 'I'}, {"fil_layout", 'f'}, {"out_layout", 'O'}, {"spatial_dim", '_'},
    {"tensor_vect", 'Z'},
    // The rest mean nothing to the shape of a 2-D forward pass.
    {"in_d", '!'}, {"fil_d", '@'}, {"conv_stride_d", '#'}, {"pad_d", '$'}, {"dilation_d", '^'},
    {"trans_output_pad_d", '%'}, {"trans_output_pad_h", 'Y'}, {"trans_output_pad_w", 'X'},
    {"time", 't'}, {"verify", 'V'}, {"iter", 'i'}, {"wall", 'w'}, {"search", 's'},
    {"solution", 'S'}, {"verification_cache", 'C'}, {"printconv", 'P'}, {"dump_output", 'o'},
    {"in_data", 'd'}, {"weights", 'e'}, {"in_bias", 'a'}, {"dout_data", 'D'}, {"gpualloc", 'G'},
    {"vector_length", 'L'}, {"in_cast_type", 'U'}, {"out_cast_type", 'T'}, {"wei_cast_type", 'R'},
    {"math_type", 'M'}, {"tuning_policy"}, {"use_hip_graph"}});
// clang-format on

constexpr std::uint64_t forward_pass = 1;
constexpr std::uint64_t all_passes = 7;

struct Axis {
  std::uint64_t input = 0, kernel = 0, stride = 0, dilation = 0, pad = 0;
};

Axis axis_of(const ToolFlags& flags, char axis) {
  const auto get = [&](std::string_view name, std::uint64_t otherwise) {
    return flags.size(std::string(name) + axis, otherwise);
  };
  return {get("in_", 32), get("fil_", 3), get("conv_stride_", 1), get("dilation_", 1),
          get("pad_", 0)};
}

/// Half of what "same" needs, rounded down: the driver pads both sides alike.
std::uint64_t same_pad(const Axis& axis) {
  if (axis.stride == 0) return 0;  // Refused later, by name.
  const std::uint64_t rest = axis.input % axis.stride == 0 ? axis.stride : axis.input % axis.stride;
  return axis.kernel > rest ? (axis.kernel - rest) / 2 : 0;
}

void set_geometry(const ToolFlags& flags, ImportedRow& row) {
  Axis h = axis_of(flags, 'h');
  Axis w = axis_of(flags, 'w');
  const std::string_view pad_mode = flags.choice("pad_mode", {"default", "same", "valid"});
  const bool undilated = (h.dilation == 1 && w.dilation == 1) || (h.kernel == 1 && w.kernel == 1);
  if (pad_mode != "default" && undilated) {
    for (Axis* axis : {&h, &w}) axis->pad = pad_mode == "same" ? same_pad(*axis) : 0;
  }
  const std::initializer_list<std::pair<std::string_view, std::uint64_t>> values{
      {"height", h.input},        {"width", w.input},         {"kernel_h", h.kernel},
      {"kernel_w", w.kernel},     {"stride_h", h.stride},     {"stride_w", w.stride},
      {"dilation_h", h.dilation}, {"dilation_w", w.dilation}, {"pad_top", h.pad},
      {"pad_bottom", h.pad},      {"pad_left", w.pad},        {"pad_right", w.pad}};
  for (const auto& [key, value] : values) row.set(key, value);
}

void check_supported(const ToolFlags& flags) {
  if (flags.choice("spatial_dim", {"2", "3"}) == "3")
    throw CannotRun("3-D convolution is not supported");
  if (flags.choice("mode", {"conv", "trans"}) == "trans") {
    throw CannotRun("transposed convolution is not supported");
  }
  for (const std::string_view name : {"in_layout", "fil_layout", "out_layout"}) {
    const std::string layout = flags.word(name, "NCHW").text;
    if (lower_case(layout) == "nchw") continue;
    throw CannotRun(fmt::format("the layout {} is not supported, only NCHW", in_quotes(layout)));
  }
  for (const std::string_view name : {"pad_val", "tensor_vect"}) {
    if (flags.word(name, "0").text != "0")
      throw CannotRun(fmt::format("--{} is not supported", name));
  }
}

std::string_view dtype_of(const Word& command) {
  constexpr std::array<std::string_view, 6> names{"conv",     "convfp16", "convbfp16",
                                                  "convint8", "convfp8",  "convbfp8"};
  const std::size_t type = parse_at(
      command, "MIOpenDriver", [&](std::string_view text) { return parse_choice(text, names); });
  if (type < dtype_names.size()) return dtype_names.at(type);
  throw CannotRun(fmt::format("type {} is not supported for convolution, only f32, f16 and bf16",
                              names.at(type).substr(4)));
}

std::uint64_t passes_of(const ToolFlags& flags) {
  const std::uint64_t passes = flags.size("forw", 0);
  if (passes > all_passes)
    fail(flags.word("forw", "").place, "forw: the passes are 1, 2 and 4, added up");
  return passes == 0 ? all_passes : passes;
}

}  // namespace

void read_miopen_command(const LoggedCall& command, Loader& loader) {
  ImportedRow row = row_of(command);
  bool with_backward = false;
  const bool is_case = row.add_to(loader, [&] {
    const std::vector<Word> arguments = arguments_of(command);
    const Word& kind = arguments.front();
    if (!lower_case(kind.text).starts_with("conv")) {
      throw CannotRun(
          fmt::format("MIOpenDriver's {} is not supported, only conv", in_quotes(kind.text)));
    }
    ToolFlags flags(command.place);
    flags.parse(std::span(arguments).subspan(1), miopen_flags);
    row.set("dtype", dtype_of(kind));
    check_supported(flags);
    if ((passes_of(flags) & forward_pass) == 0)
      throw CannotRun("backward passes are not supported");
    row.set("batch", flags.size("batchsize", 100));
    row.set("in_channels", flags.size("in_channels", 3));
    row.set("out_channels", flags.size("out_channels", 32));
    row.set("groups", std::max<std::uint64_t>(flags.size("group_count", 1), 1));
    if (flags.size("bias", 0) != 0) row.set("bias", "true");
    set_geometry(flags, row);
    with_backward = passes_of(flags) != forward_pass;
  });
  if (is_case && with_backward) {
    row.refuse(loader, "this line's backward passes are not supported; its forward pass is a case");
  }
}

bool is_miopen_search(std::string_view line) {
  return line.find("[LogCmdFind") != std::string_view::npos;
}

}  // namespace onegpu::app
