// The types of a kernel's parameters, from the names that compilers give them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace onegpu::app {

struct ParameterType {
  enum class Kind {
    pointer,
    local_pointer,
    boolean,
    signed_integer,
    unsigned_integer,
    real,
    other
  };

  std::string name;
  Kind kind = Kind::other;
  std::uint64_t bytes = 0;  ///< Of a value; 0 where that is not known.
  /// Of a real, or of the reals that a pointer leads to, as in "f32". Else empty.
  std::string real_type;
};

/// For a name of C++'s or OpenCL's, such as "unsigned long" or "float4 const*".
ParameterType parameter_type(std::string_view name);

/// The name of OpenCL's scalar of this kind and size, if there is one.
std::optional<std::string_view> scalar_name(ParameterType::Kind kind, std::uint64_t bytes);

}  // namespace onegpu::app
