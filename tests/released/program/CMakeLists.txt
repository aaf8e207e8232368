find_program(glslang NAMES glslang glslangValidator NAMES_PER_DIR
             HINTS ${ONEGPU_TOOLCHAIN}/bin ENV VULKAN_SDK PATH_SUFFIXES bin NO_CACHE REQUIRED)
add_custom_command(OUTPUT scale_spirv.h DEPENDS scale.comp VERBATIM
  COMMAND ${glslang} --quiet --target-env vulkan1.3 --vn scale_spirv -o scale_spirv.h
          ${CMAKE_CURRENT_SOURCE_DIR}/scale.comp)
add_custom_target(onegpu_scale_spirv DEPENDS scale_spirv.h)
add_dependencies(onegpu_generated onegpu_scale_spirv)

onegpu_add_test(released_program_test SOURCES as_documented.cpp LIBS onegpu::tuning LABELS slow)
target_include_directories(released_program_test PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(released_program_test onegpu_scale_spirv)

# Release 0.2.0's C example on today's library: as it was built then, and built again.
foreach(header IN ITEMS old new)
  set(name released_c_${header}_header)
  add_executable(${name} 0.2.0/gemm.c)
  target_link_libraries(${name} PRIVATE onegpu::c)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES LABELS slow ENVIRONMENT "${onegpu_test_environment}"
                       PASS_REGULAR_EXPRESSION "19, 22, 43, 50")
endforeach()
target_include_directories(released_c_old_header BEFORE PRIVATE 0.2.0)
