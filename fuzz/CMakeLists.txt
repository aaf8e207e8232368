add_library(onegpu_parsers STATIC EXCLUDE_FROM_ALL parsers.cpp)
target_include_directories(onegpu_parsers PUBLIC . ${PROJECT_SOURCE_DIR}/app)
target_link_libraries(onegpu_parsers PUBLIC onegpu_import
                      PRIVATE onegpu_calibrate onegpu_candidate onegpu_tuning)

# libFuzzer needs Clang, so only fuzz/run builds this.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzzer.cpp)
target_link_libraries(fuzzer PRIVATE onegpu_parsers)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
