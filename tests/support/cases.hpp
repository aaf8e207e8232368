// Cases and data for tests.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "arrays/array.hpp"
#include "model/case.hpp"

namespace onegpu::app::test {

/// A number from the environment, for longer runs.
std::uint64_t setting(const char* variable, std::uint64_t usual);

/// From words such as "gemm m=2 n=3 k=4 trans_a mode=deterministic". It takes one timing sample.
Case parse_case(std::string_view words);

/// Valid, and drawn from the whole geometry, with sizes around those of tiles. The seed decides.
Problem random_gemm(std::uint64_t seed);
Problem random_conv(std::uint64_t seed);
/// The same with a type for each tensor, permissions, integers and block types.
Problem random_typed_gemm(std::uint64_t seed);
/// With experts, in any of those types.
Problem random_routed_gemm(std::uint64_t seed);
Problem random_typed_conv(std::uint64_t seed);
/// In any layout and direction, and perhaps transposed, 3-D or of several types.
Problem random_general_conv(std::uint64_t seed);
Problem random_size_keeping_depthwise(std::uint64_t seed);
Problem random_filter(std::uint64_t seed);
Problem random_attention(std::uint64_t seed, std::uint64_t widest_head);

/// Of that problem, with a fill by the seed. Every third is deterministic if its problem allows.
Case random_case_in_any_mode(const Problem& problem, std::uint64_t seed);

/// The values repeat until the array is full.
Array array_of(const Shape& shape, const std::vector<float>& values, DType element = DType::f32);
std::vector<float> values_of(const Array& array);

/// An empty folder that lasts as long as the object.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  [[nodiscard]] std::string path(const std::string& name) const { return (path_ / name).string(); }
  /// These return the file's path.
  [[nodiscard]] std::string write(const std::string& name, std::string_view content) const;
  [[nodiscard]] std::string write(const std::string& name, const Array& array) const;

 private:
  std::filesystem::path path_;
};

}  // namespace onegpu::app::test
