// Calls in a device's memory: the one that holds a job's data, and batches that repeat it.
#pragma once

#include <ggml-cpp.h>

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "ggml/call.hpp"

namespace onegpu::app::ggml {

/// Inputs of which each call reads another copy, so that no cache holds them.
struct Rotation {
  std::set<std::string> inputs;
  std::size_t copies = 1;
};

/// One graph of calls. They all write to the memory of the original, so each waits for the one
/// before it. Each has tensors of its own, or ggml would convert the activations only for the
/// first.
class CallBatch {
 public:
  /// The original has its memory and data, and must outlive this. Throws OutOfMemory.
  CallBatch(ggml_backend_t backend, const Call& original, std::size_t calls,
            const Rotation& rotation = {});

  /// Waits for all calls, and returns the time of one.
  double run_us();

 private:
  void place(const Call& call, const Call& model, const std::set<std::string>& copied);

  ggml_backend_t backend_;
  std::vector<Call> calls_;
  std::vector<ggml_backend_buffer_ptr> copies_;
  ggml_context_ptr graph_context_;
  ggml_cgraph* graph_;
};

/// Runs the graph, waits for it, and returns the time that took.
double compute_us(ggml_backend_t backend, ggml_cgraph* graph);

}  // namespace onegpu::app::ggml
