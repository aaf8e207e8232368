// A GGUF model: each matrix of weights is a product with the activations of some tokens.
#pragma once

#include "import/model_sizes.hpp"
#include "suite/loader.hpp"

namespace onegpu::app {

void read_gguf(InputFile& file, ModelSizes& sizes, Loader& loader);

}  // namespace onegpu::app
