#include "vulkan/spirv.hpp"

#include <span>

#include "vulkan/modules.hpp"
#include "vulkan/spirv_words.hpp"

namespace onegpu::vk {
namespace {

Words::iterator next(Words::iterator instruction) {
  return instruction + (*instruction >> spv::WordCountShift);
}

/// Declares the mode for f32 and f16, as far as each is wanted.
void declare(Words& code, spv::Capability capability, spv::ExecutionMode mode,
             const FloatControl& control, bool for_f32, bool for_f16) {
  Widths widths = for_f32 ? control.declarations_for(32) : Widths();
  if (for_f16) widths.merge(control.declarations_for(16));
  if (widths.empty()) return;
  for (const std::uint32_t width : widths) {
    auto entry = code.begin() + header_words;
    while ((*entry & spv::OpCodeMask) != spv::OpEntryPoint) entry = next(entry);
    const std::uint32_t function = entry[2];
    code.insert(next(entry), {first_word(spv::OpExecutionMode, 4), function, mode, width});
  }
  code.insert(code.begin() + header_words, {first_word(spv::OpCapability, 2), capability});
}

void keep_loops_rolled(Words& code) {
  for (auto at = code.begin() + header_words; at != code.end(); at = next(at)) {
    if (*at == first_word(spv::OpLoopMerge, 4)) at[3] = spv::LoopControlDontUnrollMask;
  }
}

bool uses_cooperative_matrices(const Words& code) {
  // Debian 12's headers are older than its number, so the extension is found by its name.
  const std::string_view bytes(reinterpret_cast<const char*>(code.data()), code.size() * 4);
  return bytes.find("SPV_KHR_cooperative_matrix") != std::string_view::npos;
}

}  // namespace

Words module_for(std::string_view name, const Adapter& adapter) {
  const Capabilities& device = adapter.info.capabilities;
  const FloatControls& controls = adapter.float_controls;
  const std::span<const std::uint32_t> embedded = module_words(name);
  Words code(embedded.begin(), embedded.end());
  // A CPU emulates each matrix operation in hundreds of instructions. Unrolled, a tile of them
  // takes minutes to compile.
  if (adapter.info.type == DeviceType::cpu && uses_cooperative_matrices(code)) {
    keep_loops_rolled(code);
  }
  declare(code, spv::CapabilityRoundingModeRTE, spv::ExecutionModeRoundingModeRTE,
          controls.round_to_nearest, device.round_to_nearest, device.exact_f16);
  declare(code, spv::CapabilityDenormPreserve, spv::ExecutionModeDenormPreserve,
          controls.preserve_subnormals, device.preserve_subnormals, device.exact_f16);
  declare(code, spv::CapabilitySignedZeroInfNanPreserve, spv::ExecutionModeSignedZeroInfNanPreserve,
          controls.preserve_inf_nan, device.preserve_inf_nan, false);
  return code;
}

}  // namespace onegpu::vk
