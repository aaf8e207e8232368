// One call of a job's operation, as ggml's tensors and nodes. They have no memory yet.
#pragma once

#include <ggml-cpp.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "ggml/job.hpp"

namespace onegpu::app::ggml {

/// As ggml lists them: the axis whose elements follow each other comes first.
using Sizes = std::vector<std::int64_t>;

/// A device that cannot take a problem's tensors as they are may take them as llama.cpp has them.
enum class Form { as_given, f32_activations };

struct Input {
  std::string name;
  ggml_tensor* tensor;
  std::function<Bytes()> contents;
};

class Call {
 public:
  static constexpr std::size_t most_tensors = 32;

  /// The job must outlive it. Throws Unsupported.
  Call(const Job& job, Form form);

  [[nodiscard]] const Job& job() const { return *job_; }
  [[nodiscard]] Form form() const { return form_; }
  [[nodiscard]] ggml_context* context() const { return context_.get(); }
  [[nodiscard]] const std::vector<Input>& inputs() const { return inputs_; }
  /// In the order in which they were made.
  [[nodiscard]] std::vector<ggml_tensor*> tensors() const;
  /// Its axes are in the order of the job's output, and its rows are dense.
  [[nodiscard]] ggml_tensor* output() const { return output_; }

  /// A dense tensor that gets the job's input of that name.
  ggml_tensor* input(const std::string& name, ggml_type type, const Sizes& sizes);
  /// A dense tensor whose contents the job does not have as a file.
  ggml_tensor* input(const std::string& name, ggml_type type, const Sizes& sizes,
                     std::function<Bytes()> contents);

 private:
  const Job* job_;
  Form form_;
  ggml_context_ptr context_;
  std::vector<Input> inputs_;
  ggml_tensor* output_ = nullptr;
};

// Each adds the nodes of one operation, and returns its output. They throw Unsupported.
ggml_tensor* add_product(Call& call);
ggml_tensor* add_convolution(Call& call);
ggml_tensor* add_attention(Call& call);

}  // namespace onegpu::app::ggml
