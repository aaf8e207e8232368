onegpu_add_test(import_test
  SOURCES detection_test.cpp ggml_test.cpp lists_test.cpp logs_test.cpp
  LIBS onegpu_import)
target_include_directories(import_test PRIVATE ${PROJECT_SOURCE_DIR}/fuzz)
onegpu_add_python_test(test_convolutions)
onegpu_add_python_test(test_gguf)
onegpu_add_python_test(test_long_files)
onegpu_add_python_test(test_onnx)
onegpu_add_python_test(test_published_lists)
onegpu_add_python_test(test_pytorch)
onegpu_add_python_test(test_totals)
