// What a device is and can do, as plain data: planners see nothing else of it.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "onegpu/types.hpp"

namespace onegpu {

struct Profile;

/// A subgroup-wide m x n x k matrix multiply-add. Sums are f32, or 32-bit integers for s8 and u8.
struct MatrixShape {
  DType input = DType::f16;
  std::uint32_t m = 0, n = 0, k = 0;
};

/// The defaults are those of the smallest Vulkan 1.3 device.
struct Capabilities {
  std::uint32_t max_workgroup_invocations = 128;
  std::uint32_t max_workgroup_count = 65535;
  std::uint32_t max_shared_bytes = 16384;
  std::uint64_t max_buffer_bytes = std::uint64_t{1} << 30;
  std::uint32_t subgroup_size = 0;  ///< The size that kernels can rely on; 0 if there is none.
  std::uint32_t compute_units = 0;  ///< 0 where the driver does not say.
  /// Steps of one loop. Software drivers cut longer loops short, and a GPU has its watchdog.
  std::uint32_t max_loop_steps = 8192;
  bool subgroup_arithmetic = false;  ///< And votes and shuffles.
  bool storage_16bit = false;
  bool exact_f16 = false;  ///< Its own f16 conversions round to nearest even and keep subnormals.
  bool round_to_nearest = false;  ///< Shaders can demand round-to-nearest-even in f32.
  bool preserve_inf_nan = false;  ///< Shaders can demand Inf, NaN and signed zeros in f32.
  bool preserve_subnormals = false;
  std::vector<MatrixShape> matrix_shapes;  ///< Empty if the device or this build has none.
  bool storage_8bit = false;               ///< With 8-bit integer arithmetic.
  bool integer_dot = false;  ///< It has an instruction for the dot product of four 8-bit integers.
  bool is_cpu = false;       ///< Matrix units and shared memory are emulated.
  /// Its measured speeds, for the default choice. Without one, they are estimated from the above.
  std::shared_ptr<const Profile> profile;
  /// What one dispatch can span of a matrix. A larger one is taken in several.
  std::uint64_t max_matrix_bytes = std::uint64_t{1} << 31;
  /// In a workgroup whose subgroup size is pinned. Where a driver does not say, it sets no limit.
  std::uint32_t max_workgroup_subgroups = 1024;
  /// It launches PTX for sm_90a, which reaches the matrix instruction of NVIDIA's Hopper.
  bool hopper_ptx = false;
};

enum class DeviceType { discrete, integrated, virtual_gpu, cpu, other };
inline constexpr std::array device_type_names{"discrete", "integrated", "virtual", "cpu", "other"};

struct DeviceInfo {
  std::uint32_t index = 0;
  std::string name;
  DeviceType type = DeviceType::other;
  std::string driver;       ///< Its name and version.
  std::string api_version;  ///< As in "1.3.230".
  std::uint32_t vendor_id = 0, device_id = 0;
  std::uint64_t memory_bytes = 0;    ///< The largest device-local heap.
  std::uint32_t timestamp_bits = 0;  ///< 0 if the device cannot be timed.
  double timestamp_period_ns = 0;
  std::string unusable_reason;  ///< Empty if the device can be opened.
  Capabilities capabilities;
  std::string uuid;          ///< 32 hex digits, by which CUDA knows the same GPU.
  std::string pci_address;   ///< As in "0000:3b:00.0"; empty where the driver does not say.
  std::string driver_build;  ///< Differs between two builds of a driver that have one version.
};

/// Empty in a full build; else which kernels this build lacks, and how to get them.
std::string build_limitation();

}  // namespace onegpu
