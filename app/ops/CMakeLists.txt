add_library(onegpu_ops STATIC
  block_sums.cpp
  bounded_sums.cpp
  checksums.cpp
  contraction.cpp
  contraction_mistakes.cpp
  contraction_passes.cpp
  contraction_reference.cpp
  eight_bits.cpp
  epilogue.cpp
  formula.cpp
  held_inputs.cpp
  micro_kernel.cpp
  operation.cpp
  range_data.cpp
  sparse_data.cpp
  term_mistakes.cpp
  window_regions.cpp
  attention/attention.cpp
  attention/bounded_output.cpp
  attention/deterministic.cpp
  attention/key_mistakes.cpp
  attention/masks.cpp
  attention/misreadings.cpp
  attention/mistakes.cpp
  attention/passes.cpp
  attention/permissions.cpp
  attention/reference.cpp
  attention/scores.cpp
  attention/signs.cpp
  attention/softmax.cpp
  attention/tensors.cpp
  attention/weight_mistakes.cpp
  attention/wrong_rows.cpp
  conv/convolution.cpp
  conv/direction_loops.cpp
  conv/geometry.cpp
  conv/geometry_mistakes.cpp
  conv/mistakes.cpp
  filter/files.cpp
  filter/filter.cpp
  filter/mistakes.cpp
  filter/png.cpp
  filter/stencil.cpp
  gemm/gemm.cpp
  gemm/routed_gemm.cpp
  gemm/routing.cpp
  gemm/routing_mistakes.cpp
  quantised/block_data.cpp
  quantised/block_format.cpp
  quantised/decoders.cpp
  quantised/grid_decoders.cpp
  quantised/mistakes.cpp)
target_link_libraries(onegpu_ops
  PUBLIC onegpu_arrays Threads::Threads
  PRIVATE onegpu::highway onegpu::png)
# The loops that pack operands are vectorised only at this level.
set_source_files_properties(block_sums.cpp bounded_sums.cpp contraction_reference.cpp
                            filter/stencil.cpp quantised/decoders.cpp PROPERTIES COMPILE_OPTIONS -O3)
set_source_files_properties(attention/bounded_output.cpp attention/deterministic.cpp
                            attention/permissions.cpp attention/scores.cpp PROPERTIES COMPILE_OPTIONS -O3)
# Unoptimised, Highway's loop is too slow for any build, and would hide a wrongly fused product.
set_source_files_properties(micro_kernel.cpp PROPERTIES COMPILE_OPTIONS -O2)
