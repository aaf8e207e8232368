// Runs ONNX's own shape inference. Its library cannot be linked statically, so its Python package
// does that, in a process of its own.
#pragma once

#include <string>

#include "import/model_sizes.hpp"

namespace onegpu::app {

/// The JSON that list_layers.py prints for the model. Throws InputError.
std::string infer_onnx_layers(const std::string& path, const ModelSizes& sizes);

}  // namespace onegpu::app
