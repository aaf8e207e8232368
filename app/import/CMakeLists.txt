add_library(onegpu_import STATIC
  detection.cpp
  ggml/attention.cpp
  ggml/gguf.cpp
  ggml/gguf_attention.cpp
  ggml/gguf_header.cpp
  ggml/lines.cpp
  ggml/operations.cpp
  ggml/parameters.cpp
  ggml/products.cpp
  ggml/tensor_uses.cpp
  ggml/test_file.cpp
  importer.cpp
  layers/attention.cpp
  layers/convolution.cpp
  layers/product.cpp
  log/commands.cpp
  log/log.cpp
  log/log_lines.cpp
  log/tool_flags.cpp
  miopen.cpp
  model_sizes.cpp
  onednn/attributes.cpp
  onednn/benchdnn.cpp
  onednn/conv.cpp
  onednn/matmul.cpp
  onednn/options.cpp
  onednn/verbose.cpp
  onnx/inference.cpp
  onnx/onnx.cpp
  pytorch/attention.cpp
  pytorch/call.cpp
  pytorch/gpu_kernels.cpp
  pytorch/operators.cpp
  pytorch/trace.cpp
  rocblas/commands.cpp
  rocblas/flags.cpp
  rocblas/gemm.cpp
  rocblas/lt_trace.cpp
  rocblas/result_table.cpp
  rocblas/yaml.cpp
  row.cpp
  table/csv_rows.cpp
  table/deepbench.cpp
  table/header.cpp
  table/table.cpp
  types.cpp
  words.cpp)
target_link_libraries(onegpu_import PUBLIC onegpu_suite PRIVATE onegpu_platform onegpu::csv)

include(${PROJECT_SOURCE_DIR}/cmake/EmbedText.cmake)
foreach(script IN ITEMS list_layers onnx_attention onnx_epilogue onnx_graph onnx_runtime)
  onegpu_embed_text(onegpu_import ${script} onnx/${script}.py)
endforeach()
