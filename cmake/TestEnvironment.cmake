# Sets onegpu_test_environment: the driver and the validation layer that ctest gives every test.
# scripts/run uses the same layer, so this is included without the tests too.

file(GLOB system_lavapipe /usr/share/vulkan/icd.d/lvp_icd*.json)
file(GLOB toolchain_lavapipe ${ONEGPU_TOOLCHAIN}/share/vulkan/icd.d/lvp_icd*.json)
set(onegpu_lavapipes ${toolchain_lavapipe} ${system_lavapipe})

option(ONEGPU_TEST_ON_GPU "Test on the best device there is, in place of lavapipe" OFF)
# No test reads or replaces the profiles that its user has stored.
set(onegpu_test_environment ONEGPU_PROFILES=)
# The tests' executables do not lie beside tools/.
list(APPEND onegpu_test_environment ONEGPU_GLSLANG=${onegpu_glslang})
if(onegpu_lavapipes AND NOT ONEGPU_TEST_ON_GPU)
  list(GET onegpu_lavapipes 0 driver)
  list(APPEND onegpu_test_environment VK_ICD_FILENAMES=${driver})
  # Most tests run each shader only a few times, so optimising it takes longer than it saves.
  list(APPEND onegpu_test_environment GALLIVM_PERF=nopt)
endif()

# The toolchain's manifest names its library without a folder, so a copy gives the whole path.
set(layer ${ONEGPU_TOOLCHAIN}/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json)
if(EXISTS ${layer})
  file(READ ${layer} manifest)
  string(REPLACE "\"libVkLayer" "\"${ONEGPU_TOOLCHAIN}/lib/libVkLayer" manifest "${manifest}")
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/layers/validation.json CONTENT "@manifest@" @ONLY)
  list(APPEND onegpu_test_environment VK_LAYER_PATH=${PROJECT_BINARY_DIR}/layers)
endif()
