// From the call of an operator that is a layer to its cases.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "import/layers/product.hpp"
#include "import/pytorch/operators.hpp"
#include "suite/tree.hpp"

namespace onegpu::app::pytorch {

inline constexpr const char* no_shapes = "the trace has no shapes; profile with record_shapes=True";

/// A tensor has sizes, and a number or a list has a value.
struct Argument {
  std::string type, value;
  StridedTensor tensor;
};

struct OperatorCall {
  std::string name;
  Kind kind = Kind::unknown;
  Place place;
  std::vector<Argument> arguments;
  std::string mistake;  ///< Why its arguments could not be read.
};

/// From the "args" of an event. Throws InputError.
std::vector<Argument> arguments_of(const Node& args);

/// As in "aten::mm(float[5x7], float[7x3])". With the strides, it tells any two problems apart.
std::string text_of(const OperatorCall& call, bool with_strides);

/// Throws CannotRun.
DType type_of(const Argument& tensor);

/// What the trace says that all repeats of a call took, and that all of it took.
struct RecordedTime {
  double us = 0, whole_us = 0;
};

/// Adds the cases of a layer.
void add_call(const OperatorCall& call, std::uint64_t repeats, RecordedTime time, Loader& loader);

}  // namespace onegpu::app::pytorch
