// From other tools' element types to our fields.
#pragma once

#include <string_view>

#include "import/row.hpp"
#include "onegpu/attention.hpp"
#include "onegpu/types.hpp"

namespace onegpu::app {

/// Whether other tools have a type of this name, and we have none.
bool is_type_we_lack(std::string_view name);

/// Throws CannotRun for a type that we lack, and InputError for a word that is no type.
DType foreign_type(const Word& word);
/// The same where a program wrote the word, so that any word is a type.
DType logged_type(std::string_view name);

struct RowTypes {
  DType left = DType::f32;   ///< A, or a convolution's input.
  DType right = DType::f32;  ///< B, or the weights.
  DType output = DType::f32;
  Narrowing narrow_to = Narrowing::none;
  DType accumulate = DType::f32;
};

void set_gemm_types(const RowTypes& types, ImportedRow& row);
/// Throws CannotRun for a type that is no float.
void set_conv_types(const RowTypes& types, ImportedRow& row);
void set_attention_types(const AttentionProblem& layer, ImportedRow& row);

}  // namespace onegpu::app
