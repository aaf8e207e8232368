// What a kernel's author is likely to mean by a name. All of it goes into drafts, and none is run.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ops/operation.hpp"

namespace onegpu::app {

struct NamedBuffer {
  std::string name;
  bool is_read_only = false;
};

struct BufferGuess {
  std::string tensor;  ///< Or the buffer's own name, if no tensor is left for it.
  bool by_name = false;
};

/// By their names, and the rest by their order.
std::vector<BufferGuess> guess_tensors(const std::vector<NamedBuffer>& buffers,
                                       const Operation& operation);

/// An expression of the operation's fields.
std::optional<std::string> guess_value(const std::string& name, const Operation& operation);

/// For x, y and z, expressions that count the outputs.
std::vector<std::string> guess_grid(const Operation& operation, int dimensions);

}  // namespace onegpu::app
