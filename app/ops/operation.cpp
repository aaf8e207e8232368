#include "ops/operation.hpp"

#include <algorithm>

#include "ops/npy.hpp"

namespace onegpu::app {

double Operation::bytes() const {
  double total = output().bytes();
  for (const Tensor& input : inputs()) total += input.read ? input.bytes() : 0;
  return total;
}

Extent Operation::shader_grid() const {
  const Shape shape = output().shape;
  const std::uint64_t rows = shape.at(shape.size() - 2);
  return {element_count(shape) / (rows * shape.back()), rows, shape.back()};
}

Array Operation::load(const Tensor& tensor, const std::string& path) const {
  return read_npy(path, tensor);
}

std::string Operation::serialize(const Array& array, const std::string& /*path*/) const {
  return to_npy(array);
}

std::vector<Tensor> tensors_of(const Operation& operation) {
  std::vector<Tensor> tensors = operation.inputs();
  Tensor output = operation.output();
  if (std::ranges::count(tensors, output.name, &Tensor::name) == 0)
    tensors.push_back(std::move(output));
  return tensors;
}

std::unique_ptr<Operation> operation_of(const Problem& problem) {
  return std::visit([](const auto& known) { return make_operation(known); }, problem);
}

}  // namespace onegpu::app
