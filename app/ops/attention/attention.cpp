#include "onegpu/error.hpp"
#include "ops/operation.hpp"

namespace onegpu::app {

std::unique_ptr<Operation> make_operation(const AttentionProblem& problem) {
  resolve(problem);
  throw Unsupported("attention has no reference yet");
}

}  // namespace onegpu::app
