#include "vulkan/instance.hpp"

#include <utility>

#include "vulkan/loader.hpp"

namespace onegpu::vk {
namespace {

constexpr const char* validation_layer = "VK_LAYER_KHRONOS_validation";

constexpr const char* no_driver =
    "no Vulkan driver was found. Install your GPU's driver, or mesa-vulkan-drivers, which also "
    "runs on the CPU. In a container, NVIDIA's driver loads only if libEGL.so.1 is there "
    "(packages libegl1 and libglvnd0)";

VKAPI_ATTR VkBool32 VKAPI_CALL forward_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                               VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                               const VkDebugUtilsMessengerCallbackDataEXT* data,
                                               void* handler) {
  (*static_cast<Instance::MessageHandler*>(handler))(data->pMessage);
  return VK_FALSE;
}

InstanceFunctions create_instance(bool validated) {
  const LoaderFunctions loader{open_loader()};
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pEngineName = "onegpu",
                                      .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                            .pApplicationInfo = &application};
  std::vector<const char*> extensions;
  // Without this the loader hides MoltenVK.
  if (lists(enumerate(VkExtensionProperties{}, loader.vkEnumerateInstanceExtensionProperties,
                      nullptr),
            VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)) {
    extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
    info.flags |= VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
  }
  const auto synchronization = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  VkValidationFeaturesEXT checks{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                 .enabledValidationFeatureCount = 1,
                                 .pEnabledValidationFeatures = &synchronization};
  if (validated) {
    extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    extensions.push_back(VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME);
    info.enabledLayerCount = 1;
    info.ppEnabledLayerNames = &validation_layer;
    chain(info, checks);
  }
  info.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
  info.ppEnabledExtensionNames = extensions.data();

  VkInstance instance = VK_NULL_HANDLE;
  const VkResult result = loader.vkCreateInstance(&info, nullptr, &instance);
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER) throw NoDevice(no_driver);
  if (result == VK_ERROR_LAYER_NOT_PRESENT) {
    throw Unsupported(std::string(validation_layer) +
                      " did not load. Install vulkan-validationlayers, or set VK_LAYER_PATH");
  }
  check(result, "creating a Vulkan instance");
  return {loader.find, instance};
}

}  // namespace

Instance::Instance(MessageHandler on_validation_message)
    : on_message_(std::move(on_validation_message)), api_(create_instance(on_message_ != nullptr)) {
  if (!on_message_) return;
  const VkDebugUtilsMessengerCreateInfoEXT messenger{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                         VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
      .pfnUserCallback = forward_message,
      .pUserData = &on_message_};
  check(api_.vkCreateDebugUtilsMessengerEXT(api_.owner, &messenger, nullptr, &messenger_),
        "listening to the validation layer");
}

Instance::~Instance() {
  if (messenger_ != VK_NULL_HANDLE) {
    api_.vkDestroyDebugUtilsMessengerEXT(api_.owner, messenger_, nullptr);
  }
  api_.vkDestroyInstance(api_.owner, nullptr);
}

std::vector<VkPhysicalDevice> Instance::devices() const {
  auto found = enumerate(VkPhysicalDevice{}, api_.vkEnumeratePhysicalDevices, api_.owner);
  if (found.empty()) throw NoDevice(no_driver);
  return found;
}

}  // namespace onegpu::vk
