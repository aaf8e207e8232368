// Which results of a run add up to the time of a model.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/result.hpp"

namespace onegpu::app {

struct Layer {
  const Result* result = nullptr;
  LayerUse use;
};

/// One step of a model, run in one way.
struct Model {
  std::string suite;
  std::vector<std::string> tags;
  std::vector<std::string> how;  ///< What sets it apart from its alternatives: types, mode, kernel.
  std::vector<Layer> layers;     ///< At least one.
  std::vector<Layer> refused;    ///< The rows of its file that are no case.

  /// As in "llama, model, tokens=1, f16, fast".
  [[nodiscard]] std::string label() const;
};

/// In the order of their first layers. The models point to the results.
std::vector<Model> models_of(std::span<const Result* const> results);

}  // namespace onegpu::app
