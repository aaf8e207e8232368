// The attention of a GGUF model's blocks, which has no weights: the header's keys describe it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "import/ggml/gguf_header.hpp"
#include "import/model_sizes.hpp"
#include "import/row.hpp"

namespace onegpu::app::ggml {

/// It sees all of its input at once, and keeps no cache.
bool is_encoder(const GgufHeader& model);

/// What a block does between its products.
struct Mixer {
  std::string name;
  std::uint64_t block = 0;
  bool has_sinks = false;
  std::string obstacle;  ///< Why it cannot be a case, unless empty.
};

std::vector<Mixer> mixers_of(const GgufHeader& model);

/// Throws CannotRun.
void translate_mixer(const Mixer& mixer, const GgufHeader& model, const Step& step,
                     ImportedRow& row);

}  // namespace onegpu::app::ggml
