#include "ggml/precision.hpp"

namespace onegpu::app::ggml {

// Sums in f16 are what ggml takes when nothing is requested, and some back ends only then.

#ifdef HAS_PREC_SET_SRC

namespace {

ggml_prec coarsest_activations(const Job& job) {
  const std::string narrow_to = job.word("narrow_to");
  if (narrow_to == "q8") return GGML_PREC_Q8;
  const std::string type = narrow_to == "none" ? job.word("dtype_a") : narrow_to;
  if (type == "f16") return GGML_PREC_F16;
  return type == "bf16" ? GGML_PREC_BF16 : GGML_PREC_F32;
}

}  // namespace

void request_precision(ggml_tensor* node, const Job& job) {
  if (job.word("accumulate") == "f32") ggml_prec_set_acc(node, GGML_PREC_F32);
  if (node->op != GGML_OP_FLASH_ATTN_EXT) ggml_prec_set_src(node, coarsest_activations(job), 1);
}

#else

void request_precision(ggml_tensor* node, const Job& job) {
  if (job.word("accumulate") != "f32") return;
  if (node->op == GGML_OP_FLASH_ATTN_EXT) ggml_flash_attn_ext_set_prec(node, GGML_PREC_F32);
  if (node->op == GGML_OP_MUL_MAT) ggml_mul_mat_set_prec(node, GGML_PREC_F32);
}

#endif

}  // namespace onegpu::app::ggml
