# What `cmake --install` and CPack ship.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/onegpu)
set_target_properties(onegpu_kernels PROPERTIES EXPORT_NAME kernels)
install(TARGETS onegpu_kernels EXPORT onegpu INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(TARGET onegpu_tuning)
  install(TARGETS onegpu_tuning EXPORT onegpu)
endif()
if(TARGET onegpu_c)
  install(TARGETS onegpu_c EXPORT onegpu INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  # Relative, so that the prefix can move.
  set(prefix_from_pkgconfig ${CMAKE_INSTALL_PREFIX})
  cmake_path(RELATIVE_PATH prefix_from_pkgconfig
             BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
  configure_file(kernels/c/onegpu.pc.in onegpu.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/onegpu.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
install(DIRECTORY kernels/include/onegpu TYPE INCLUDE)
install(EXPORT onegpu NAMESPACE onegpu:: FILE onegpu-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(onegpu-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/onegpu-config.cmake ${PROJECT_BINARY_DIR}/onegpu-config-version.cmake
        DESTINATION ${package_folder})

if(NOT ONEGPU_BUILD_TOOL)
  return()
endif()

set(data_folder ${CMAKE_INSTALL_DATADIR}/onegpu-bench)
set(doc_folder ${CMAKE_INSTALL_DATADIR}/doc/onegpu-bench)
install(TARGETS onegpu-bench)
# Whoever builds the program alone, as scripts/run does, can then install.
if(TARGET onegpu_c)
  add_dependencies(onegpu-bench onegpu_c)
  include(cmake/Wheel.cmake)
endif()
install(DIRECTORY suites examples DESTINATION ${data_folder})
install(FILES reports/report.schema.json reports/comparison.schema.json reports/survey.schema.json reports/tuning.schema.json
              reports/history.schema.json
              reports/profile.schema.json
        DESTINATION ${data_folder})
install(PROGRAMS scripts/slurm_run.sh DESTINATION ${data_folder})
install(FILES LICENSE DESTINATION ${doc_folder} RENAME copyright)
install(FILES README.md CHANGELOG.md DESTINATION ${doc_folder} OPTIONAL)
install(DIRECTORY docs DESTINATION ${doc_folder})
set(ONEGPU_LICENCES "" CACHE PATH "A folder with the licences of the libraries that are linked in")
if(ONEGPU_LICENCES)
  install(DIRECTORY ${ONEGPU_LICENCES}/ DESTINATION ${doc_folder}/licences)
endif()

# onegpu_install_printed(PATH ARGUMENT...) installs what the program prints for those arguments.
function(onegpu_install_printed path)
  cmake_path(GET path FILENAME name)
  cmake_path(GET path PARENT_PATH folder)
  set(file ${PROJECT_BINARY_DIR}/printed-${name})
  list(JOIN ARGN " " arguments)
  install(CODE "execute_process(COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR}
                                        \"$<TARGET_FILE:onegpu-bench>\" ${arguments}
                                OUTPUT_FILE \"${file}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${file} DESTINATION ${folder} RENAME ${name})
endfunction()

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  set(share ${CMAKE_INSTALL_DATADIR})
  onegpu_install_printed(${CMAKE_INSTALL_MANDIR}/man1/onegpu-bench.1 manual)
  onegpu_install_printed(${share}/bash-completion/completions/onegpu-bench completion bash)
  onegpu_install_printed(${share}/zsh/vendor-completions/_onegpu-bench completion zsh)
  onegpu_install_printed(${share}/fish/vendor_completions.d/onegpu-bench.fish completion fish)
endif()

set(CPACK_GENERATOR TGZ)
find_program(ONEGPU_SHLIBDEPS dpkg-shlibdeps)
if(WIN32)
  set(CPACK_GENERATOR ZIP)
elseif(ONEGPU_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_NAME onegpu-bench)
set(CPACK_PACKAGE_CONTACT "The onegpu-bench project")
set(CPACK_PACKAGE_DESCRIPTION "The onegpu-bench program, and its kernels as a static C++ library.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
string(TOLOWER "onegpu-bench-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}"
       CPACK_PACKAGE_FILE_NAME)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libvulkan1)  # Loaded at run time, so no tool finds it.
set(ONEGPU_GLIBC "" CACHE STRING "The version of glibc that is built against, if not this system's")
if(ONEGPU_GLIBC)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libc6 (>= ${ONEGPU_GLIBC})")
else()
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS glslang-tools)
include(CPack)
