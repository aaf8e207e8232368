# The SPIR-V modules that are embedded in the library. cmake/Shaders.cmake explains the words.

foreach(operation gemm conv)
  onegpu_module(${operation}/plain)
  onegpu_module(${operation}/fallback)
endforeach()
onegpu_module(conv/matrix ELEMENTS f16 bf16 OPTIMISED)
onegpu_module(conv/matrix_simple SOURCE conv/matrix DEFINE SIMPLE_LOOP_ONLY ELEMENTS f16 bf16
              OPTIMISED)
onegpu_module(conv/strips ELEMENTS f16 bf16)
onegpu_module(gemm/matrix ELEMENTS f16 bf16 s8 u8)
onegpu_module(gemm/streamed ELEMENTS f16 bf16 s8 u8)
onegpu_module(gemm/fragments ELEMENTS f16 bf16 s8 u8)
onegpu_module(gemm/rows)
onegpu_module(gemm/integer)
onegpu_module(gemm/integer_dots SOURCE gemm/integer DEFINE DOT_PRODUCTS NEEDS_TOOLCHAIN)
onegpu_module(gemm/block_rows)
onegpu_module(gemm/block_matrix ELEMENTS f16 bf16)
onegpu_module(gemm/block_streamed SOURCE gemm/streamed DEFINE BLOCK_WEIGHTS_IN_B ELEMENTS f16 bf16)
onegpu_module(output/reduce)
onegpu_module(depthwise/sliding)
onegpu_module(depthwise/flat)
onegpu_module(direct/outputs)
onegpu_module(direct/weights)

foreach(pass clear_ranges ranges planes scaled_rows images weights im2col decode lines)
  onegpu_module(packing/${pass})
endforeach()
onegpu_module(packing/fragments ELEMENTS f16 bf16 s8 u8)
onegpu_module(packing/filter_fragments SOURCE packing/fragments DEFINE CONVOLUTION
              ELEMENTS f16 bf16)

foreach(method patch fused rows columns tiled direct)
  onegpu_module(filter/${method})
endforeach()

onegpu_module(peaks/copy)
onegpu_module(peaks/plain)
onegpu_module(peaks/matrix ELEMENTS f16 bf16)
