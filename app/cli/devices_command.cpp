#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/device_choice.hpp"
#include "console/console.hpp"
#include "onegpu/trust.hpp"
#include "peaks/peaks.hpp"
#include "report/summary.hpp"
#include "report/table.hpp"
#include "report/text.hpp"

namespace onegpu::app {
namespace {

std::string facts_of(const DeviceInfo& device) {
  const DeviceRecord record = device_record(device);
  std::string text = fmt::format("Device {}: {}\n", device.index, printable(device.name));
  const auto add = [&](std::string_view key, std::string_view value) {
    text += fmt::format("  {:28}{}\n", key, printable(value));
  };
  add("type", device.type == DeviceType::cpu ? "cpu (a software driver, not a GPU)" : record.type);
  add("driver", record.driver);
  add("Vulkan", record.api_version);
  add("vendor and device id", fmt::format("{:04x}:{:04x}", record.vendor_id, record.device_id));
  if (!device.uuid.empty()) add("UUID", device.uuid);
  if (!device.pci_address.empty()) add("PCI address", device.pci_address);
  if (!device.unusable_reason.empty()) {
    add("not usable", device.unusable_reason);
    return text;
  }
  add("tensor cores", record.matrix_shapes.empty()
                          ? "none"
                          : fmt::format("{}", fmt::join(record.matrix_shapes, ", ")));
  for (const auto& [limit, value] : record.limits) {
    add(limit, limit == "compute_units" && value == 0 ? "not reported" : std::to_string(value));
  }
  return text;
}

std::vector<Cell> family_row(std::string_view operation, std::span<const VariantInfo> variants,
                             const VariantInfo& first) {
  std::size_t members = 0;
  std::size_t available = 0;
  for (const VariantInfo& variant : variants) {
    if (variant.family != first.family) continue;
    ++members;
    if (variant.unavailable_reason.empty()) ++available;
  }
  return {
      {std::string(operation)},
      {first.family},
      {fmt::format("{} of {}", available, members), available > 0 ? Tone::good : Tone::doubtful},
      {available > 0 ? "" : first.unavailable_reason}};
}

Table families_of(const DeviceInfo& device) {
  Table table{.columns = {{"op"}, {"kernel family"}, {"variants that run"}, {"why not"}}};
  for (const OperationModel& operation : operation_models()) {
    const std::vector<VariantInfo> variants = operation.variants(device.capabilities);
    for (const VariantInfo& variant : variants) {
      if (&*std::ranges::find(variants, variant.family, &VariantInfo::family) != &variant) continue;
      table.rows.push_back(family_row(operation.name, variants, variant));
    }
  }
  return table;
}

Table peaks_of(const DeviceInfo& device) {
  Runner runner({.device = {.index = device.index}});
  Table table{.columns = {{"limit"}, {"measured peak"}}};
  for (const auto& [key, peak] : measure_peaks(runner)) {
    table.rows.push_back({{peak_name(key)}, {peak_text(key, peak)}});
  }
  return table;
}

/// Prints each family's known answer, and returns whether all were right.
bool check_answers(const DeviceInfo& device) {
  Table table{
      .columns = {{"op"}, {"kernel family"}, {"variant"}, {"type"}, {"known answer"}, {"fault"}}};
  std::size_t wrong = 0;
  for (const FamilyCheck& check : check_families(Device({.index = device.index}))) {
    const bool right = check.fault.empty();
    wrong += right ? 0 : 1;
    table.rows.push_back({{check.operation},
                          {check.family},
                          {check.variant},
                          {std::string(name(check.type))},
                          right ? Cell{"right", Tone::good} : Cell{"WRONG", Tone::bad},
                          {check.fault}});
  }
  print('\n' + to_terminal(table, stdout_terminal()));
  print(fmt::format("\n{} known answers: {} right, {} wrong\n", table.rows.size(),
                    table.rows.size() - wrong, wrong));
  return wrong == 0;
}

ExitCode show_devices(const Arguments& arguments) {
  std::vector<DeviceInfo> devices = our_devices();
  if (arguments.has("--device")) devices = match_devices(devices, arguments.value("--device"));
  bool any_usable = false;
  ExitCode code = ExitCode::ok;
  for (const DeviceInfo& device : devices) {
    print((&device == devices.data() ? "" : "\n") + facts_of(device));
    if (!device.unusable_reason.empty()) continue;
    any_usable = true;
    print('\n' + to_terminal(families_of(device), stdout_terminal()));
    if (arguments.is_on("--check") && !check_answers(device)) code = ExitCode::failed;
    if (arguments.is_on("--peaks")) print('\n' + to_terminal(peaks_of(device), stdout_terminal()));
  }
  if (const std::string missing = build_limitation(); !missing.empty()) {
    print('\n' + missing + '\n');
  }
  if (!any_usable) throw NoDevice("no device is usable: install a driver with Vulkan 1.3");
  return code;
}

}  // namespace

Command devices_command() {
  Option device = device_flag();
  device.help = "Only this one: an index, part of a name, discrete, integrated or cpu";
  return {
      .name = "devices",
      .summary = "List the devices, their limits, and the kernel families that each can run",
      .options = {device,
                  {"--check", "",
                   "Test every kernel family on a small problem; exit 1 if one is wrong"},
                  {"--peaks", "", "Measure peak FMA and tensor-core throughput, and bandwidth"}},
      .run = show_devices};
}

}  // namespace onegpu::app
