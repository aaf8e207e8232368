// Manifests that are guessed from a kernel's parameters, for the user to correct.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>

#include "kernel_source/source_files.hpp"
#include "ops/operation.hpp"
#include "shader/api.hpp"
#include "shader/spirv_reflection.hpp"

namespace onegpu::app {

struct Draft {
  std::string reason;  ///< Why the file needs a manifest.
  std::string text;
};

class NeedsManifest : public InputError {
 public:
  explicit NeedsManifest(Draft draft)
      : InputError(draft.reason +
                   ". A draft is on standard output: save it beside that file, correct it, and "
                   "give it to --shader"),
        text_(std::move(draft.text)) {}

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
};

/// With a pass for each kernel. Throws InputError if there is none.
Draft draft_for_kernels(std::span<const SourceFile> files, Api api, const Operation& operation);

std::string draft_for_shader(const std::string& path, const SpirvInterface& declared,
                             const Operation& operation);

/// For a bare shader whose names suggest other buffers or constants than the convention gives it.
std::optional<Draft> draft_if_unconventional(const std::string& path,
                                             const SpirvInterface& declared,
                                             const Operation& operation);

}  // namespace onegpu::app
