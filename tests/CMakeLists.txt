find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
# The system's own comes first, since it has the distribution's modules.
find_program(ONEGPU_PYTHON python3 HINTS /usr/bin)

include_directories(${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/app)

# Tests take far longer to compile than to run.
if(NOT MSVC)
  add_compile_options(-Og)
endif()

# Every test reuses its precompiled header, so it must exist first. support/ has its sources.
add_library(onegpu_test_support STATIC)

# What the sanitizers run: the GoogleTest executables that are not labelled `slow`.
add_custom_target(onegpu_host_tests)

# onegpu_add_test(NAME SOURCES file... [LIBS target...] [SHARDS n] [LABELS label...])
# One GoogleTest executable is one ctest test a shard, not one a case: a device is slow to open.
function(onegpu_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SHARDS" "SOURCES;LIBS;LABELS")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBS} GTest::gmock GTest::gtest_main)
  target_precompile_headers(${name} REUSE_FROM onegpu_test_support)
  target_compile_definitions(${name} PRIVATE ONEGPU_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  onegpu_link_runtime_statically(${name})
  if(NOT slow IN_LIST arg_LABELS)
    add_dependencies(onegpu_host_tests ${name})
  endif()
  if(NOT arg_SHARDS)
    set(arg_SHARDS 1)
  endif()
  foreach(shard RANGE 1 ${arg_SHARDS})
    math(EXPR index "${shard} - 1")
    set(test ${name})
    set(environment ${onegpu_test_environment})
    if(arg_SHARDS GREATER 1)
      set(test ${name}.${shard})
      list(APPEND environment GTEST_TOTAL_SHARDS=${arg_SHARDS} GTEST_SHARD_INDEX=${index})
    endif()
    add_test(NAME ${test} COMMAND ${name})
    # The longest tests are among these, and a cost makes them start first.
    set_tests_properties(${test} PROPERTIES LABELS "${arg_LABELS}" ENVIRONMENT "${environment}" COST 1)
  endforeach()
endfunction()

# onegpu_add_python_test(NAME [LABELS label...]) runs the unittest module NAME.py of this folder,
# which can import tests/scripts/harness.py.
function(onegpu_add_python_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LABELS")
  add_test(NAME ${name} COMMAND ${ONEGPU_PYTHON} -B -m unittest -v ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  list(JOIN onegpu_lavapipes : lavapipes)
  set(environment ${onegpu_test_environment} ONEGPU_BUILD_DIR=${PROJECT_BINARY_DIR}
                  ONEGPU_LAVAPIPES=${lavapipes} PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/scripts)
  set_tests_properties(${name} PROPERTIES LABELS "python;${arg_LABELS}" ENVIRONMENT "${environment}")
endfunction()

onegpu_add_subdirectories()
