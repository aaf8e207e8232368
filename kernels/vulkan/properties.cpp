#include "vulkan/properties.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <optional>
#include <string>

namespace onegpu::vk {
namespace {

/// A GPU's watchdog would end a longer loop.
constexpr std::uint32_t gpu_loop_steps = 1U << 19;

/// The narrowest from 16 lanes up. Where a driver has a choice, as Intel's and AMD's do, a wider
/// subgroup leaves each lane fewer registers.
std::uint32_t subgroup_size(const Properties& properties, const FeatureChain& features) {
  const std::uint32_t narrowest = properties.v13.minSubgroupSize;
  const std::uint32_t widest = properties.v13.maxSubgroupSize;
  if (narrowest == widest) return narrowest;
  return pins_subgroups(properties, features) ? std::clamp(16U, narrowest, widest) : 0;
}

Widths widths(VkBool32 has_16, VkBool32 has_32, VkBool32 has_64) {
  Widths found;
  if (has_16 != 0) found.insert(16);
  if (has_32 != 0) found.insert(32);
  if (has_64 != 0) found.insert(64);
  return found;
}

std::string address_text(const VkPhysicalDevicePCIBusInfoPropertiesEXT& pci) {
  std::array<char, 40> text{};
  std::snprintf(text.data(), text.size(), "%04x:%02x:%02x.%x", pci.pciDomain, pci.pciBus,
                pci.pciDevice, pci.pciFunction);
  return text.data();
}

bool has_8bit_integers(const FeatureChain& features) {
  return features.v12.storageBuffer8BitAccess != 0 && features.v12.shaderInt8 != 0;
}

#if ONEGPU_MATRIX_KERNELS
/// The type of an entry's inputs, if kernels can use it and its sums have 32 bits.
std::optional<DType> input_type(const VkCooperativeMatrixPropertiesKHR& entry,
                                const FeatureChain& features) {
  if (entry.scope != VK_SCOPE_SUBGROUP_KHR || entry.AType != entry.BType ||
      entry.CType != entry.ResultType || entry.saturatingAccumulation != 0) {
    return std::nullopt;
  }
  const auto is = [&](VkComponentTypeKHR input, VkComponentTypeKHR sum) {
    return entry.AType == input && entry.CType == sum;
  };
  if (is(VK_COMPONENT_TYPE_FLOAT16_KHR, VK_COMPONENT_TYPE_FLOAT32_KHR)) return DType::f16;
  if (features.bf16.shaderBFloat16Type != 0 && features.bf16.shaderBFloat16CooperativeMatrix != 0) {
    if (is(VK_COMPONENT_TYPE_BFLOAT16_KHR, VK_COMPONENT_TYPE_FLOAT32_KHR)) return DType::bf16;
  }
  if (has_8bit_integers(features)) {
    if (is(VK_COMPONENT_TYPE_SINT8_KHR, VK_COMPONENT_TYPE_SINT32_KHR)) return DType::s8;
    if (is(VK_COMPONENT_TYPE_UINT8_KHR, VK_COMPONENT_TYPE_UINT32_KHR)) return DType::u8;
  }
  return std::nullopt;
}
#endif

}  // namespace

Properties properties_of(const InstanceFunctions& api, VkPhysicalDevice device,
                         const std::vector<VkExtensionProperties>& offered) {
  Properties properties;
  VkPhysicalDeviceShaderSMBuiltinsPropertiesNV nvidia{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV};
  VkPhysicalDeviceShaderCoreProperties2AMD amd{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_2_AMD};
  VkPhysicalDevicePCIBusInfoPropertiesEXT pci{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT};
  const bool is_on_pci = lists(offered, VK_EXT_PCI_BUS_INFO_EXTENSION_NAME);
  VkPhysicalDeviceProperties2 query = properties.head;
  chain(query, properties.v11);
  chain(query, properties.v12);
  chain(query, properties.v13);
  if (lists(offered, VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME)) chain(query, nvidia);
  if (lists(offered, VK_AMD_SHADER_CORE_PROPERTIES_2_EXTENSION_NAME)) chain(query, amd);
  if (is_on_pci) chain(query, pci);
  api.vkGetPhysicalDeviceProperties2(device, &query);
  properties.head.properties = query.properties;
  properties.compute_units = std::max(nvidia.shaderSMCount, amd.activeComputeUnitCount);
  if (is_on_pci) properties.pci_address = address_text(pci);
  return properties;
}

bool pins_subgroups(const Properties& properties, const FeatureChain& features) {
  return features.v13.subgroupSizeControl != 0 &&
         (properties.v13.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT) != 0;
}

FloatControls float_controls_of(const Properties& properties, const FeatureChain& features) {
  const VkPhysicalDeviceVulkan12Properties& has = properties.v12;
  const Widths computed =
      widths(features.v12.shaderFloat16, VK_TRUE, features.head.features.shaderFloat64);
  return {.round_to_nearest = {widths(has.shaderRoundingModeRTEFloat16,
                                      has.shaderRoundingModeRTEFloat32,
                                      has.shaderRoundingModeRTEFloat64),
                               computed, has.roundingModeIndependence},
          .preserve_subnormals = {widths(has.shaderDenormPreserveFloat16,
                                         has.shaderDenormPreserveFloat32,
                                         has.shaderDenormPreserveFloat64),
                                  computed, has.denormBehaviorIndependence},
          .preserve_inf_nan = {
              widths(VK_FALSE, has.shaderSignedZeroInfNanPreserveFloat32, VK_FALSE), computed}};
}

Capabilities capabilities_of(const Properties& properties, const FeatureChain& features) {
  const VkPhysicalDeviceLimits& limits = properties.head.properties.limits;
  const FloatControls floats = float_controls_of(properties, features);
  const bool is_cpu = properties.head.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  constexpr VkFlags reductions = VK_SUBGROUP_FEATURE_ARITHMETIC_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT |
                                 VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
  return {
      .max_workgroup_invocations =
          std::min(limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0]),
      .max_workgroup_count = limits.maxComputeWorkGroupCount[0],
      .max_shared_bytes = limits.maxComputeSharedMemorySize,
      .max_buffer_bytes =
          std::min(properties.v13.maxBufferSize, properties.v11.maxMemoryAllocationSize),
      .subgroup_size = subgroup_size(properties, features),
      .compute_units = properties.compute_units,
      .max_loop_steps = is_cpu ? Capabilities{}.max_loop_steps : gpu_loop_steps,
      .subgroup_arithmetic =
          (properties.v11.subgroupSupportedOperations & reductions) == reductions,
      .storage_16bit = features.v11.storageBuffer16BitAccess != 0,
      .exact_f16 = floats.round_to_nearest.serves(16) && floats.preserve_subnormals.serves(16),
      .round_to_nearest = floats.round_to_nearest.serves(32),
      .preserve_inf_nan = floats.preserve_inf_nan.serves(32),
      .preserve_subnormals = floats.preserve_subnormals.serves(32),
      .storage_8bit = has_8bit_integers(features),
      // A CPU calls nothing accelerated, since it emulates everything.
      .integer_dot = features.v13.shaderIntegerDotProduct != 0 &&
                     (is_cpu || properties.v13.integerDotProduct4x8BitPackedSignedAccelerated != 0),
      .is_cpu = is_cpu,
      .max_workgroup_subgroups = pins_subgroups(properties, features)
                                     ? properties.v13.maxComputeWorkgroupSubgroups
                                     : Capabilities{}.max_workgroup_subgroups};
}

#if ONEGPU_MATRIX_KERNELS
std::vector<MatrixShape> matrix_shapes(const InstanceFunctions& api, VkPhysicalDevice device,
                                       const FeatureChain& features) {
  if (features.matrix.cooperativeMatrix == 0 || features.v12.vulkanMemoryModel == 0 ||
      features.v12.shaderFloat16 == 0 || features.head.features.shaderInt16 == 0 ||
      features.v11.storageBuffer16BitAccess == 0) {
    return {};
  }
  const VkCooperativeMatrixPropertiesKHR blank{VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR};
  std::vector<MatrixShape> shapes;
  for (const auto& entry :
       enumerate(blank, api.vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR, device)) {
    if (const auto input = input_type(entry, features)) {
      shapes.push_back({*input, entry.MSize, entry.NSize, entry.KSize});
    }
  }
  return shapes;
}
#else
std::vector<MatrixShape> matrix_shapes(const InstanceFunctions& /*api*/,
                                       VkPhysicalDevice /*device*/,
                                       const FeatureChain& /*features*/) {
  return {};
}
#endif

}  // namespace onegpu::vk

namespace onegpu {

std::string build_limitation() {
#if ONEGPU_MATRIX_KERNELS
  return {};
#else
  return "built without tensor-core kernels, since glslang or the Vulkan headers were too old; put "
         "micromamba, mamba or conda on PATH and use scripts/run again, or build with glslang "
         "15.4 and Vulkan headers 1.4.311 or newer";
#endif
}

}  // namespace onegpu
