#include "vulkan/spirv.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "onegpu/error.hpp"

namespace onegpu::vk {
namespace {

using Words = std::vector<std::uint32_t>;

constexpr std::size_t header_words = 5;
constexpr std::uint32_t op_entry_point = 15;
constexpr std::uint32_t op_execution_mode = 16;
constexpr std::uint32_t op_capability = 17;
constexpr std::uint32_t op_loop_merge = 246;
constexpr std::uint32_t dont_unroll = 2;

struct FloatControl {
  std::uint32_t capability, execution_mode;
};
constexpr FloatControl denorm_preserve{4464, 4459};
constexpr FloatControl signed_zero_inf_nan_preserve{4466, 4461};
constexpr FloatControl rounding_mode_rte{4467, 4462};

constexpr std::uint32_t instruction(std::uint32_t opcode, std::uint32_t words) {
  return words << 16 | opcode;
}

void declare(Words& code, const FloatControl& control, std::uint32_t width) {
  auto at = code.begin() + header_words;
  while ((*at & 0xffff) != op_entry_point) at += *at >> 16;
  const std::uint32_t entry_point = at[2];
  code.insert(at + (*at >> 16),
              {instruction(op_execution_mode, 4), entry_point, control.execution_mode, width});
  code.insert(code.begin() + header_words, {instruction(op_capability, 2), control.capability});
}

void keep_loops_rolled(Words& code) {
  for (auto at = code.begin() + header_words; at != code.end(); at += *at >> 16) {
    if (*at == instruction(op_loop_merge, 4)) at[3] = dont_unroll;
  }
}

}  // namespace

Words module_for(std::string_view name, const DeviceInfo& info) {
  const Capabilities& device = info.capabilities;
  const auto modules = embedded_modules();
  const auto found = std::ranges::find(modules, name, &Module::name);
  if (found == modules.end()) throw Unsupported("this build has no shader " + std::string(name));
  Words code(found->code.begin(), found->code.end());
  // A CPU emulates each matrix operation in hundreds of instructions. Unrolled, a tile of them
  // takes minutes to compile.
  if (info.type == DeviceType::cpu && name.find("/matrix") != std::string_view::npos) {
    keep_loops_rolled(code);
  }
  if (device.round_to_nearest) declare(code, rounding_mode_rte, 32);
  if (device.preserve_inf_nan) declare(code, signed_zero_inf_nan_preserve, 32);
  if (device.preserve_subnormals) declare(code, denorm_preserve, 32);
  if (device.exact_f16) {
    declare(code, rounding_mode_rte, 16);
    declare(code, denorm_preserve, 16);
  }
  return code;
}

}  // namespace onegpu::vk
