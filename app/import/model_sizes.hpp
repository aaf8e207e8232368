// The sizes that a model's file leaves open, and the command line gives.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace onegpu::app {

/// One pass through a language model.
struct Step {
  std::uint64_t tokens = 1;
  std::uint64_t context = 0;  ///< The tokens that are in the cache already.
};

class ModelSizes {
 public:
  ModelSizes() = default;
  /// From the values of --tokens, --context and --dim. Throws InputError.
  ModelSizes(std::span<const std::string> tokens, std::span<const std::string> contexts,
             std::span<const std::string> dims);

  /// For a GGUF model, which thereby uses them. One that keeps no cache has no context.
  std::vector<Step> use_steps(bool has_cache);

  [[nodiscard]] const std::map<std::string, std::uint64_t>& dims() const { return dims_; }
  /// Notes that an ONNX model has this symbolic size.
  void use_dim(const std::string& name) { dims_of_models_.insert(name); }

  /// Throws InputError for a size that no model used, which would seem to have had an effect.
  void refuse_unused() const;

 private:
  std::vector<std::uint64_t> tokens_, contexts_;
  bool tokens_used_ = false, contexts_used_ = false;
  std::map<std::string, std::uint64_t> dims_;
  std::set<std::string> dims_of_models_;
};

}  // namespace onegpu::app
