#include "native/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "model/text.hpp"
#include "verify/marks.hpp"

namespace onegpu::app {
namespace {

using Bytes = std::vector<std::byte>;
using Kind = ParameterType::Kind;

Bytes low_bytes(std::uint64_t bits, std::uint64_t count) {
  const auto all = std::as_bytes(std::span(&bits, 1)).first(count);
  return {all.begin(), all.end()};
}

std::uint64_t real_bits(double value, std::string_view type) {
  if (type == "f64") return std::bit_cast<std::uint64_t>(value);
  const DType narrower = type == "f16" ? DType::f16 : DType::bf16;
  return encode(type == "f32" ? DType::f32 : narrower, static_cast<float>(value));
}

/// One argument, and the parameter that it is for.
struct Binding {
  const PlannedArgument& given;
  const ParameterType& type;
  std::string parameter;  ///< As messages call it.
  const Driver& driver;
  const Ranges& buffers;

  [[nodiscard]] std::string complaint(std::string_view what) const {
    return fmt::format("{}: {} has the type {}, {}", given.place, parameter, type.name, what);
  }

  [[noreturn]] void refuse(std::string_view wanted) const {
    throw InputError(complaint(fmt::format("so it takes {}, not {}", wanted,
                                           given.members ? "a list" : in_quotes(given.text))));
  }

  [[nodiscard]] Range pointer() const {
    if (!given.buffer && given.text == "0") return {};
    if (!given.buffer) refuse("a tensor or a scratch buffer");
    if (given.implied_type && !type.real_type.empty() && given.implied_type != type.real_type) {
      throw Unsupported(complaint(fmt::format(
          "but {0} is {1} in this problem. Give the problem that type, or write {2}({0})",
          *given.buffer, *given.implied_type, type.real_type)));
    }
    Range range = buffers(*given.buffer);
    if (!range.memory) return range;
    if (given.added_bytes >= range.bytes) refuse("an address inside a buffer");
    return {range.memory, range.offset + given.added_bytes, range.bytes - given.added_bytes};
  }

  [[nodiscard]] Bytes integer() const {
    const double value = *given.number;
    if (value != std::floor(value)) refuse("a whole number, as ceil() gives");
    const double count = std::ldexp(1, 8 * static_cast<int>(type.bytes));
    const double lowest = type.kind == Kind::unsigned_integer ? 0 : -count / 2;
    if (value < lowest || value >= lowest + count) {
      throw Unsupported(complaint(fmt::format("which cannot hold {}", value)));
    }
    return low_bytes(value < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value))
                               : static_cast<std::uint64_t>(value),
                     type.bytes);
  }

  [[nodiscard]] Bytes aggregate() const {
    const std::vector<std::uint32_t> words = given.members->with_addresses(
        [this](const std::string& buffer) { return driver.address_of(buffers(buffer)); });
    const auto filled = std::as_bytes(std::span(words));
    // A struct may end in one word of padding.
    if (filled.size() != type.bytes && filled.size() + 4 != type.bytes) {
      throw InputError(
          complaint(fmt::format("of {} bytes, but the list makes {}", type.bytes, filled.size())));
    }
    Bytes bytes(filled.begin(), filled.end());
    bytes.resize(type.bytes);
    return bytes;
  }

  [[nodiscard]] LaunchArgument argument() const {
    if (type.kind == Kind::pointer) return pointer();
    if (type.kind == Kind::local_pointer) {
      if (given.local_bytes.value_or(0) == 0) refuse("a size in bytes, as in local(4 * 256)");
      return LocalMemory{*given.local_bytes};
    }
    if (type.bytes == 0) throw InputError(complaint("which a manifest cannot give"));
    if (type.kind == Kind::other && given.members) return aggregate();
    const bool could_be_enum = type.bytes <= 4 && given.number && !given.is_real;
    if (type.kind == Kind::other && !could_be_enum) refuse("a list of its members");
    if (!given.number) refuse("a number");
    if (type.kind == Kind::boolean) return low_bytes(*given.number != 0 ? 1 : 0, type.bytes);
    if (type.kind == Kind::real)
      return low_bytes(real_bits(*given.number, type.real_type), type.bytes);
    return integer();
  }
};

void require_fit(const Launch& launch, const CompiledKernel& kernel, const DeviceInfo& device) {
  const auto [x, y, z] = launch.threads.value_or(Sizes{1, 1, 1});
  if (std::max({x, y, z}) > kernel.most_threads || x * y * z > kernel.most_threads) {
    throw Unsupported(
        fmt::format("the workgroup has {} x {} x {} threads, and this device allows {} {}", x, y, z,
                    kernel.name, kernel.most_threads));
  }
  std::uint64_t shared_bytes = kernel.static_shared_bytes + launch.shared_bytes;
  for (const LaunchArgument& argument : launch.arguments) {
    if (const auto* local = std::get_if<LocalMemory>(&argument)) shared_bytes += local->bytes;
  }
  if (shared_bytes > device.capabilities.max_shared_bytes) {
    throw Unsupported(fmt::format("{} needs {} bytes of shared memory, and this device allows {}",
                                  kernel.name, shared_bytes, device.capabilities.max_shared_bytes));
  }
}

}  // namespace

Launch launch_of(const PlannedLaunch& planned, std::shared_ptr<const Module> module,
                 const Driver& driver, const Ranges& buffers) {
  const CompiledKernel& kernel = module->kernels().at(planned.kernel);
  const std::size_t count = kernel.parameters.size();
  // Macros may have added or removed some of those that are written.
  const bool has_names = planned.parameters.size() == count;
  if (planned.arguments.size() != count) {
    throw InputError(
        fmt::format("{}: {} has {}{}, but 'arguments' has {}", planned.place, kernel.name,
                    count_of(count, "parameter"),
                    has_names ? fmt::format(" ({})", fmt::join(planned.parameters, ", ")) : "",
                    planned.arguments.size()));
  }
  Launch launch{std::move(module), planned.kernel, {},
                planned.threads,   planned.groups, planned.shared_bytes};
  for (std::size_t i = 0; i < count; ++i) {
    const std::string parameter =
        fmt::format("the parameter {} of {}",
                    has_names ? planned.parameters[i] : std::to_string(i + 1), kernel.name);
    launch.arguments.push_back(
        Binding{planned.arguments[i], kernel.parameters[i], parameter, driver, buffers}.argument());
  }
  require_fit(launch, kernel, driver.info());
  return launch;
}

}  // namespace onegpu::app
