# libFuzzer targets. They need Clang, so only fuzz/run builds them.
add_custom_target(onegpu_fuzzers)

function(onegpu_add_fuzzer name source library)
  add_executable(${name}_fuzzer EXCLUDE_FROM_ALL ${source})
  target_include_directories(${name}_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/app)
  target_compile_definitions(${name}_fuzzer PRIVATE ONEGPU_FUZZ_FORMAT="${ARGN}")
  target_link_libraries(${name}_fuzzer PRIVATE ${library})
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  add_dependencies(onegpu_fuzzers ${name}_fuzzer)
endfunction()

onegpu_add_fuzzer(suite reader_fuzzer.cpp onegpu_import)
onegpu_add_fuzzer(table reader_fuzzer.cpp onegpu_import csv)
onegpu_add_fuzzer(benchdnn reader_fuzzer.cpp onegpu_import benchdnn)
onegpu_add_fuzzer(log reader_fuzzer.cpp onegpu_import rocblas)
onegpu_add_fuzzer(gguf reader_fuzzer.cpp onegpu_import gguf)
onegpu_add_fuzzer(pytorch reader_fuzzer.cpp onegpu_import pytorch)
onegpu_add_fuzzer(npy npy_fuzzer.cpp onegpu_ops)
