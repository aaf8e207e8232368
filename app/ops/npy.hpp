// NumPy's .npy files.
#pragma once

#include <string>

#include "ops/tensor.hpp"

namespace onegpu::app {

/// Reads floats or integers of either byte order, in C or Fortran order, and rounds them to the
/// tensor's type. The shape must be the tensor's, but for leading axes of 1. Throws InputError.
Array read_npy(const std::string& path, const Tensor& tensor);

/// Throws InputError.
Shape npy_shape(const std::string& path);

/// The content of a file. NumPy has no bf16, so that is widened to f32.
std::string to_npy(const Array& array);

}  // namespace onegpu::app
