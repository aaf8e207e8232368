# Each public header compiles alone, with only what a user of the library has.
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/include/onegpu/*.hpp)
add_library(onegpu_public_headers OBJECT)
set_target_properties(onegpu_public_headers PROPERTIES INCLUDE_DIRECTORIES "")
target_link_libraries(onegpu_public_headers PRIVATE onegpu::kernels)
foreach(header IN LISTS headers)
  cmake_path(GET header STEM stem)
  file(CONFIGURE OUTPUT ${stem}.cpp CONTENT "#include <onegpu/${stem}.hpp>\n")
  target_sources(onegpu_public_headers PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${stem}.cpp)
endforeach()

onegpu_add_python_test(test_packages)
onegpu_add_python_test(test_fetch)
