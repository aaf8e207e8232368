#include "cli/device_choice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/text.hpp"
#include "report/report.hpp"

namespace onegpu::app {
namespace {

bool fits(const DeviceInfo& device, const std::string& word, bool is_index) {
  if (is_index) return word == std::to_string(device.index);
  if (word == "discrete" || word == "integrated" || word == "cpu") {
    return word == device_record(device).type;
  }
  return word == every_device || lower_case(device.name).find(word) != std::string::npos;
}

}  // namespace

Option device_flag() {
  return {.name = "--device",
          .value = "WHICH",
          .help =
              "An index, part of a name, discrete, integrated, cpu, or all (default: the best "
              "there is)",
          .choices = {"discrete", "integrated", "cpu", std::string(every_device)}};
}

std::vector<DeviceInfo> match_devices(std::span<const DeviceInfo> devices,
                                      std::string_view wanted) {
  const std::string word = lower_case(trim(wanted));
  const bool is_index =
      std::ranges::any_of(devices, [&](const DeviceInfo& d) { return fits(d, word, true); });
  std::vector<DeviceInfo> matches;
  std::string list;
  for (const DeviceInfo& device : devices) {
    const bool usable = device.unusable_reason.empty();
    if (usable && fits(device, word, is_index)) matches.push_back(device);
    list +=
        fmt::format("\n  {}: {} ({}){}{}", device.index, device.name, device_record(device).type,
                    usable ? "" : ", not usable: ", device.unusable_reason);
  }
  if (matches.empty()) {
    throw NoDevice(fmt::format("--device {} matches no usable device among these:{}",
                               shell_word(wanted), list));
  }
  if (word != every_device) matches.resize(1);
  return matches;
}

std::vector<DeviceOptions> chosen_devices(const Arguments& arguments) {
  if (!arguments.has("--device")) return {DeviceOptions{}};
  std::vector<DeviceOptions> chosen;
  for (const DeviceInfo& device : match_devices(list_devices(), arguments.value("--device"))) {
    chosen.push_back({.index = device.index});
  }
  return chosen;
}

}  // namespace onegpu::app
