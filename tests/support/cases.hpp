// Cases and data for tests.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "arrays/array.hpp"
#include "model/case.hpp"
#include "platform/temporary_folder.hpp"

namespace onegpu::app::test {

/// From words such as "gemm m=2 n=3 k=4 trans_a mode=deterministic". It takes one timing sample.
Case parse_case(std::string_view words);

/// The values repeat until the array is full.
Array array_of(const Shape& shape, const std::vector<float>& values, DType element = DType::f32);
std::vector<float> values_of(const Array& array);

/// An empty folder that lasts as long as the object.
class Folder {
 public:
  [[nodiscard]] std::string path(const std::string& name) const {
    return (folder_.path() / name).string();
  }
  /// These return the file's path.
  [[nodiscard]] std::string write(const std::string& name, std::string_view content) const;
  [[nodiscard]] std::string write(const std::string& name, const Array& array) const;

 private:
  TemporaryFolder folder_;
};

}  // namespace onegpu::app::test
