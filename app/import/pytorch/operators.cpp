#include "import/pytorch/operators.hpp"

#include "import/words.hpp"

namespace onegpu::app::pytorch {
namespace {

constexpr std::string_view scopes =
    "autograd::* torch::autograd::* *Backward *Backward? ProfilerStep#* CompiledFunction "
    "Torch-Compiled* TorchDynamo* AOTDispatcher* Pregraph* CheckpointFunction [memory]";

constexpr std::string_view other_no_products =
    "c10d::* _c10d_functional::* record_param_comms profiler::* prims::* detach detach_";

/// Of aten::, as stem_of() gives them.
constexpr std::string_view no_products =
    // Making and copying tensors.
    "arange clone contiguous copy copy_from empty* eye fill full* lift_fresh* linspace new_* ones* "
    "pin_memory record_stream resize* scalar_tensor set to to_copy type_as zero zeros* "
    "autocast_to_* efficientzerotensor "
    // Random numbers.
    "bernoulli *dropout exponential multinomial normal rand* uniform "
    // Views and rearrangements.
    "alias as_strided* atleast_?d broadcast_* cat chunk col2im concat* detach diag* expand* "
    "flatten "
    "flip hstack im2col meshgrid movedim narrow numpy_T mT *pad *pad?d *pad_nd permute "
    "pixel_*shuffle repeat* reshape* roll select slice split* squeeze stack swapaxes t "
    "tensor_split "
    "tile transpose tril triu unbind unflatten unfold unsafe_* unsqueeze view* vstack "
    "nested_* pack_padded_sequence pad_packed_sequence "
    // Indexing and sorting.
    "argsort bincount bucketize embedding* gather histc index* isin masked_* nonzero* one_hot "
    "scatter* searchsorted sort take* topk unique* value_selecting_reduction where "
    // Questions about a tensor.
    "assert_* equal has_* is_* *is_acceptable fused_sdp_choice item local_scalar_dense resolve_* "
    "result_type size stride use_* "
    // Arithmetic.
    "abs acos add addcdiv addcmul and asin atan atan2 bitwise_* ceil clamp* clip complex conj cos "
    "cosh div eq erf* exp exp2 expm1 floor* fmod frac ge gt iand imag ior isfinite is*inf isnan le "
    "lerp log log10 log1p log2 logical_* logit lshift lt maximum minimum mul nan_to_num ne neg or "
    "outer polar pow real reciprocal remainder round rshift rsqrt rsub sgn sign sin sinh sqrt "
    "square "
    "sub tan true_divide trunc xlogy xor foreach_* amp_* fused_adam* fused_sgd "
    // Activations.
    "celu elu gelu glu hardsigmoid hardswish hardtanh leaky_relu log_sigmoid mish prelu* relu "
    "relu6 "
    "selu sigmoid silu softplus tanh threshold *softmax transform_bias_rescale_qkv "
    // Reductions, norms, pooling, resampling and losses.
    "all amax amin aminmax any argmax argmin count_nonzero cumprod cumsum logsumexp max mean "
    "median "
    "min norm prod std* sum var* *_norm batch_norm* weight_norm* *pool?d* grid_sampler* upsample_* "
    "*_loss *_loss2d *_loss_nd binary_cross_entropy* kl_div";

/// "_native_layer_norm_backward" and "layer_norm_" give "layer_norm".
std::string_view stem_of(std::string_view name) {
  while (name.starts_with('_')) name.remove_prefix(1);
  while (name.ends_with('_')) name.remove_suffix(1);
  if (name.starts_with("native_")) name.remove_prefix(name.find('_') + 1);
  for (const std::string_view pass : {"_backward", "_forward"})
    name = name.substr(0, name.find(pass));
  return name;
}

}  // namespace

Kind kind_of(std::string_view name) {
  constexpr std::string_view aten = "aten::";
  if (!name.starts_with(aten)) {
    if (is_among(scopes, name)) return Kind::scope;
    return is_among(other_no_products, name) ? Kind::no_product : Kind::unknown;
  }
  name.remove_prefix(aten.size());
  if (is_among("mm bmm mv dot _int_mm _scaled_mm", name)) return Kind::product;
  if (is_among("addmm addmm_ _addmm_activation baddbmm baddbmm_ addmv addmv_", name)) {
    return Kind::added_product;
  }
  if (is_among("convolution _convolution", name)) return Kind::convolution;
  if (name == "convolution_backward") return Kind::convolution_backward;
  if (is_among("*scaled_dot_product_*", name) && !is_among("*_backward", name)) {
    return Kind::attention;
  }
  return is_among(no_products, stem_of(name)) ? Kind::no_product : Kind::unknown;
}

}  // namespace onegpu::app::pytorch
