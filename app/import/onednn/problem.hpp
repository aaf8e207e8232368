// From oneDNN's descriptor of a problem, and the options in force, to a case.
#pragma once

#include <string>

#include "import/onednn/options.hpp"
#include "import/types.hpp"

namespace onegpu::app::onednn {

// All of these throw CannotRun and InputError. `shape` is a descriptor in lower case, less its
// name.

void translate_conv(const Word& shape, const Options& options, bool transposed, ImportedRow& row);
void translate_matmul(const Word& shape, const Options& options, ImportedRow& row);
/// The matmul descriptor of a fully connected layer, such as mb4ic6oc10.
std::string inner_product_as_matmul(const Word& shape);

RowTypes types_of(const Options& options);

/// Sets `activation` from --attr-post-ops, and returns the factor of a `sum` before it, or "".
std::string translate_post_ops(const Options& options, ImportedRow& row);

}  // namespace onegpu::app::onednn
