// What a program can ask without running anything: the version, sizes and the devices.
#include <algorithm>
#include <array>
#include <iterator>
#include <string>
#include <utility>

#include "handles.hpp"
#include "problems.hpp"
#include "status.hpp"

using namespace onegpu;
using c::guarded;
using c::needed;

c::Description::Description(DeviceInfo device) : texts_(std::move(device)) {
  facts_ = {.index = static_cast<int>(texts_.index),
            .name = texts_.name.c_str(),
            .type = device_type_names.at(static_cast<std::size_t>(texts_.type)),
            .driver = texts_.driver.c_str(),
            .api_version = texts_.api_version.c_str(),
            .uuid = texts_.uuid.c_str(),
            .pci_address = texts_.pci_address.c_str(),
            .unusable_reason = texts_.unusable_reason.c_str(),
            .vendor_id = texts_.vendor_id,
            .device_id = texts_.device_id,
            .memory_bytes = texts_.memory_bytes,
            .max_buffer_bytes = texts_.capabilities.max_buffer_bytes,
            .has_matrix_units = texts_.capabilities.matrix_shapes.empty() ? 0 : 1,
            .has_timestamps = texts_.timestamp_bits == 0 ? 0 : 1};
}

const char* onegpu_version() { return ONEGPU_VERSION; }

onegpu_status onegpu_type_size(const char* type, uint32_t* elements, uint32_t* bytes) {
  return guarded([&] {
    const TypeTraits& found = type_table.at(c::place_of("type", type, type_names));
    needed(elements, "elements") = found.block_elements;
    needed(bytes, "bytes") = found.block_bytes;
  });
}

onegpu_status onegpu_conv_output_size(const onegpu_field* fields, size_t count, uint64_t size[3]) {
  return guarded([&] {
    const auto problem =
        std::get<ConvProblem>(c::problem_of("conv", {&needed(fields, "fields"), count}));
    const auto [height, width] = output_size(problem);
    std::ranges::copy(std::array{output_depth(problem), height, width}, &needed(size, "size"));
  });
}

void onegpu_release_device_list(onegpu_device_list* list) { delete list; }

onegpu_status onegpu_list_devices(onegpu_device_list** list, size_t* count) {
  return c::create(list, [&] {
    needed(count, "count") = 0;
    onegpu_device_list found;
    for (const DeviceInfo& device : list_devices()) found.devices.emplace_back(device);
    *count = found.devices.size();
    return found;
  });
}

onegpu_status onegpu_listed_device(const onegpu_device_list* list, size_t index,
                                   const onegpu_device_info** info) {
  return guarded([&] {
    const auto& devices = needed(list, "list").devices;
    if (index >= devices.size()) {
      throw InvalidArgument("index", "index is " + std::to_string(index) + ", but the list has " +
                                         std::to_string(devices.size()));
    }
    needed(info, "info") = &std::next(devices.begin(), index)->facts();
  });
}

onegpu_status onegpu_describe(const onegpu_device* device, const onegpu_device_info** info) {
  return guarded([&] { needed(info, "info") = &needed(device, "device").description->facts(); });
}
