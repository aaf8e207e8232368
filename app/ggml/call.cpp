#include "ggml/call.hpp"

#include <utility>

#include "onegpu/error.hpp"

namespace onegpu::app::ggml {
namespace {

ggml_tensor* add_operation(Call& call) {
  const auto operation = call.job().json().at("op").get<std::string>();
  if (operation == "gemm") return add_product(call);
  if (operation == "conv") return add_convolution(call);
  if (operation == "attention") return add_attention(call);
  throw Unsupported("ggml has no " + operation);
}

}  // namespace

Call::Call(const Job& job, Form form)
    : job_(&job),
      form_(form),
      context_(ggml_init({.mem_size = most_tensors * ggml_tensor_overhead(), .no_alloc = true})) {
  output_ = add_operation(*this);
}

std::vector<ggml_tensor*> Call::tensors() const {
  std::vector<ggml_tensor*> all;
  for (ggml_tensor* tensor = ggml_get_first_tensor(context()); tensor != nullptr;
       tensor = ggml_get_next_tensor(context(), tensor)) {
    all.push_back(tensor);
  }
  return all;
}

ggml_tensor* Call::input(const std::string& name, ggml_type type, const Sizes& sizes) {
  return input(name, type, sizes, [job = job_, name, type] { return job->read_input(name, type); });
}

ggml_tensor* Call::input(const std::string& name, ggml_type type, const Sizes& sizes,
                         std::function<Bytes()> contents) {
  ggml_tensor* tensor =
      ggml_new_tensor(context(), type, static_cast<int>(sizes.size()), sizes.data());
  inputs_.push_back({name, tensor, std::move(contents)});
  return tensor;
}

}  // namespace onegpu::app::ggml
