# Links the programs that onegpu-bench starts into tools/ beside it, where it looks for them first.
# They are not installed, and a link that leads nowhere counts as none.

get_directory_property(onegpu_glslang DIRECTORY kernels DEFINITION ONEGPU_GLSLANG)
if(CMAKE_HOST_UNIX)
  set(tools ${PROJECT_BINARY_DIR}/tools)
  file(MAKE_DIRECTORY ${tools})
  file(CREATE_LINK ${onegpu_glslang} ${tools}/glslang SYMBOLIC)
  # The scripts install this one when a model first needs it.
  file(REAL_PATH ${PROJECT_SOURCE_DIR}/.toolchain toolchain)
  file(CREATE_LINK ${toolchain}-onnx/bin/python ${tools}/onnx-python SYMBOLIC)
endif()
