# libuv serves both systems. Where it does not reach, posix/ and windows/ have a file each.
set(own_files file_lock.cpp host.cpp paths.cpp process_tree.cpp shared_library.cpp signals.cpp
              user_folders.cpp)
if(WIN32)
  list(TRANSFORM own_files PREPEND windows/)
else()
  list(TRANSFORM own_files PREPEND posix/)
endif()

add_library(onegpu_platform STATIC
  ${own_files}
  bundled_tool.cpp
  child_process.cpp
  durable_file.cpp
  file_lock.cpp
  host.cpp
  paths.cpp
  subprocess.cpp
  temporary_folder.cpp)
target_link_libraries(onegpu_platform PRIVATE onegpu::fmt onegpu::uv onegpu::xxhash)

# The system's headers, with their many macros, stay in the files that ask for them.
set_source_files_properties(${own_files} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(WIN32)
  target_compile_definitions(onegpu_platform PRIVATE WIN32_LEAN_AND_MEAN)
  # What every program that links this needs: text in UTF-8, and a stack as deep as on Linux.
  set(is_program $<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>)
  target_sources(onegpu_platform INTERFACE $<${is_program}:${CMAKE_CURRENT_SOURCE_DIR}/windows/program.rc>)
  target_link_options(onegpu_platform INTERFACE LINKER:--stack,8388608)
endif()
