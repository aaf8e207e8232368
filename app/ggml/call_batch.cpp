#include "ggml/call_batch.hpp"

#include <algorithm>
#include <chrono>

#include "onegpu/error.hpp"

namespace onegpu::app::ggml {
namespace {

void require_success(ggml_status status) {
  if (status != GGML_STATUS_SUCCESS) throw Error(ggml_status_to_string(status));
}

}  // namespace

CallBatch::CallBatch(ggml_backend_t backend, const Call& original, std::size_t calls,
                     const Rotation& rotation)
    : backend_(backend) {
  const std::size_t nodes = calls * Call::most_tensors;
  graph_context_.reset(
      ggml_init({.mem_size = ggml_graph_overhead_custom(nodes, false), .no_alloc = true}));
  graph_ = ggml_new_graph_custom(graph_context_.get(), nodes, false);
  for (std::size_t i = 0; i < calls; ++i) {
    const Call& call = calls_.emplace_back(original.job(), original.form());
    if (i >= rotation.copies) {
      place(call, calls_[i % rotation.copies], {});
    } else {
      place(call, original, i == 0 ? std::set<std::string>{} : rotation.inputs);
    }
    ggml_build_forward_expand(graph_, call.output());
  }
}

/// Puts each tensor where the model has it, but for the inputs that get a copy of their own.
void CallBatch::place(const Call& call, const Call& model, const std::set<std::string>& copied) {
  const std::vector<ggml_tensor*> tensors = call.tensors();
  const std::vector<ggml_tensor*> models = model.tensors();
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    ggml_tensor* tensor = tensors[i];
    const auto input = std::ranges::find(call.inputs(), tensor, &Input::tensor);
    if (tensor->view_src != nullptr) {
      require_success(ggml_backend_view_init(tensor));
    } else if (input == call.inputs().end() || !copied.contains(input->name)) {
      require_success(ggml_backend_tensor_alloc(models[i]->buffer, tensor, models[i]->data));
    } else {
      const std::size_t size = ggml_backend_buffer_get_alloc_size(models[i]->buffer, tensor);
      ggml_backend_buffer_t copy =
          copies_.emplace_back(ggml_backend_alloc_buffer(backend_, size)).get();
      if (copy == nullptr) throw OutOfMemory("ggml has no room for the copies of a cold time");
      require_success(ggml_backend_tensor_alloc(copy, tensor, ggml_backend_buffer_get_base(copy)));
      ggml_backend_tensor_copy(models[i], tensor);
    }
  }
}

double CallBatch::run_us() {
  return compute_us(backend_, graph_) / static_cast<double>(calls_.size());
}

double compute_us(ggml_backend_t backend, ggml_cgraph* graph) {
  const auto start = std::chrono::steady_clock::now();
  require_success(ggml_backend_graph_compute(backend, graph));
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
      .count();
}

}  // namespace onegpu::app::ggml
