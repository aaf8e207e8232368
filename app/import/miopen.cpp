#include "import/miopen.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "import/layers/convolution.hpp"
#include "import/log/commands.hpp"
#include "import/log/tool_flags.hpp"
#include "import/words.hpp"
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
    {"in_d", '!'}, {"fil_d", '@'}, {"conv_stride_d", '#'}, {"pad_d", '$'}, {"dilation_d", '^'},
    {"trans_output_pad_d", '%'}, {"trans_output_pad_h", 'Y'}, {"trans_output_pad_w", 'X'},
    {"math_type", 'M'},
    // The rest mean nothing to the problem.
    {"time", 't'}, {"verify", 'V'}, {"iter", 'i'}, {"wall", 'w'}, {"search", 's'},
    {"solution", 'S'}, {"verification_cache", 'C'}, {"printconv", 'P'}, {"dump_output", 'o'},
    {"in_data", 'd'}, {"weights", 'e'}, {"in_bias", 'a'}, {"dout_data", 'D'}, {"gpualloc", 'G'},
    {"vector_length", 'L'}, {"in_cast_type", 'U'}, {"out_cast_type", 'T'}, {"wei_cast_type", 'R'},
    {"tuning_policy"}, {"use_hip_graph"}});
// clang-format on

/// Half of what "same" needs, rounded down: the driver pads both sides alike.
std::uint64_t same_pad(const ConvAxis& axis) {
  if (axis.stride == 0) return 0;  // Refused later, by name.
  const std::uint64_t rest = axis.input % axis.stride == 0 ? axis.stride : axis.input % axis.stride;
  return axis.kernel > rest ? (axis.kernel - rest) / 2 : 0;
}

std::vector<ConvAxis> miopen_axes(const ToolFlags& flags, bool transposed) {
  std::vector<ConvAxis> axes;
  const std::string_view letters = flags.choice("spatial_dim", {"2", "3"}) == "3" ? "dhw" : "hw";
  for (const char letter : letters) {
    const auto get = [&](std::string_view name, std::uint64_t otherwise) {
      return flags.size(std::string(name) + letter, otherwise);
    };
    axes.push_back({.input = get("in_", 32),
                    .kernel = get("fil_", 3),
                    .stride = get("conv_stride_", 1),
                    .dilation = get("dilation_", 1),
                    .pad_before = get("pad_", 0),
                    .pad_after = get("pad_", 0),
                    .output_pad = transposed ? get("trans_output_pad_", 0) : 0});
  }
  const auto all_are_1 = [&](std::uint64_t ConvAxis::*member) {
    return std::ranges::all_of(axes, [&](const ConvAxis& axis) { return axis.*member == 1; });
  };
  const std::string_view pad_mode = flags.choice("pad_mode", {"default", "same", "valid"});
  const bool is_undilated = all_are_1(&ConvAxis::dilation) || all_are_1(&ConvAxis::kernel);
  if (pad_mode == "default" || transposed || !is_undilated) return axes;
  for (ConvAxis& axis : axes) {
    axis.pad_before = axis.pad_after = pad_mode == "same" ? same_pad(axis) : 0;
  }
  return axes;
}

bool has_channels_last_layout(const ToolFlags& flags, std::string_view tensor) {
  const std::string given = flags.word(tensor, "NCHW").text;
  const std::string layout = lower_case(given);
  if (layout == "nhwc" || layout == "ndhwc") return true;
  if (layout == "nchw" || layout == "ncdhw") return false;
  throw CannotRun(
      fmt::format("the layout {} is not supported, only NCHW and NHWC", in_quotes(given)));
}

/// Sets all but the type.
void translate_flags(const ToolFlags& flags, ConvDirection direction, bool is_logged,
                     ImportedRow& row) {
  for (const std::string_view name : {"pad_val", "tensor_vect"}) {
    if (flags.word(name, "0").text != "0")
      throw CannotRun(fmt::format("--{} is not supported", name));
  }
  const ConvForm form{.direction = direction,
                      .transposed = flags.choice("mode", {"conv", "trans"}) == "trans",
                      .channels_last = has_channels_last_layout(flags, "in_layout"),
                      .bias = flags.size("bias", 0) != 0};
  if (has_channels_last_layout(flags, "out_layout") != form.channels_last) {
    throw CannotRun("NCHW on one side and NHWC on the other is not supported");
  }
  if (has_channels_last_layout(flags, "fil_layout") != form.channels_last) {
    row.note("the weights have the layout of the images");
  }
  row.set("batch", flags.size("batchsize", 100));
  row.set("in_channels", flags.size("in_channels", 3));
  const std::uint64_t groups = std::max<std::uint64_t>(flags.size("group_count", 1), 1);
  // The log has the weights' second axis, which for a transposed layer is that of one group.
  row.set("out_channels",
          flags.size("out_channels", 32) * (is_logged && form.transposed ? groups : 1));
  row.set("groups", groups);
  set_axes(miopen_axes(flags, form.transposed), row);
  set_form(form, row);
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

/// --forw has a bit for each, in the order of ours, and 0 stands for all.
std::vector<ConvDirection> requested_directions(const ToolFlags& flags) {
  const std::uint64_t bits = flags.size("forw", 0);
  if (bits >> conv_direction_names.size() != 0)
    fail(flags.word("forw", "").place, "forw: the passes are 1, 2 and 4, added up");
  std::vector<ConvDirection> directions;
  for (std::size_t i = 0; i < conv_direction_names.size(); ++i) {
    if (bits == 0 || (bits >> i & 1) != 0) directions.push_back(static_cast<ConvDirection>(i));
  }
  return directions;
}

void read_driver_command(const LoggedCall& command, bool is_logged, Loader& loader) {
  // A case for each direction. The first finds out how many there are, and a line that cannot run
  // is listed once.
  std::size_t cases = 1;
  for (std::size_t index = 0; index < cases; ++index) {
    ImportedRow row = row_of(command);
    const bool is_case = row.add_to(loader, [&] {
      const std::vector<Word> arguments = arguments_of(command);
      const Word& kind = arguments.front();
      if (!lower_case(kind.text).starts_with("conv")) {
        throw CannotRun(
            fmt::format("MIOpenDriver's {} is not supported, only conv", in_quotes(kind.text)));
      }
      ToolFlags flags(command.place);
      flags.parse(std::span(arguments).subspan(1), miopen_flags);
      const std::string_view type = dtype_of(kind);
      row.set("dtype", type);
      // The math type 0 is MIOpen's default, and 1 is pedantic.
      if (type == "f32" && flags.size("math_type", 1) == 0) row.permit("narrow_to", "tf32");
      const std::vector<ConvDirection> directions = requested_directions(flags);
      cases = directions.size();
      translate_flags(flags, directions[index], is_logged, row);
    });
    if (!is_case) return;
  }
}

void read_logged_command(const LoggedCall& command, Loader& loader) {
  read_driver_command(command, true, loader);
}

bool is_logged_by_miopen(std::string_view line) {
  return line.find("[LogCmd") != std::string_view::npos;
}

}  // namespace

void read_miopen_command(const LoggedCall& command, Loader& loader) {
  read_driver_command(command, false, loader);
}

void mark_if_logged_by_miopen(std::string_view line, LoggedCall& call) {
  if (call.read == read_miopen_command && is_logged_by_miopen(line))
    call.read = read_logged_command;
}

std::optional<LoggedCall> find_bare_miopen_command(std::string_view line, const Place& place) {
  if (!line.starts_with("conv")) return std::nullopt;
  const std::vector<Word> words = words_of(line.substr(0, 64), place);
  if (words.size() < 3 || !is_among("conv convfp* convbfp* convint8", words[0].text) ||
      !is_among("-? --?*", words[1].text)) {
    return std::nullopt;
  }
  return LoggedCall{read_miopen_command, "conv", std::string(line), place};
}

bool MiopenEchoes::is_echo(std::string_view line, std::span<const LoggedCall> calls) {
  if (calls.size() != 1 || calls[0].read != read_miopen_command || is_logged_by_miopen(line)) {
    return false;
  }
  const std::string command = command_text(calls[0]);
  const std::string_view arguments = std::string_view(command).substr(command.find(' ') + 1);
  const bool is_plain = line.starts_with("MIOpenDriver ");
  const bool is_due = is_plain && arguments == typed_;
  typed_ = is_plain ? "" : arguments;
  return is_due;
}

bool is_miopen_search(std::string_view line) {
  return line.find("[LogCmdFind") != std::string_view::npos;
}

}  // namespace onegpu::app
