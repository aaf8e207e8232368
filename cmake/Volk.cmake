# onegpu_add_private_volk(TARGET) compiles volk into TARGET, whose sources include private_volk.h.
# volk's pointers bear the names of Vulkan's functions. They get a prefix here, or they would take
# the place of the real ones in a program that also links the loader or a volk of its own.
function(onegpu_add_private_volk target)
  file(READ ${ONEGPU_VOLK_DIR}/volk.h header)
  string(REGEX MATCHALL "extern PFN_vk[A-Za-z0-9_]+| volk[A-Za-z]+\\(" names "${header}")
  list(TRANSFORM names REPLACE "^(extern PFN_| )([A-Za-z0-9_]+)\\(?$" "#define \\2 onegpu_\\2\n")
  list(JOIN names "" prefixes)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/volk)
  file(CONFIGURE OUTPUT ${folder}/private_volk.h CONTENT "#pragma once\n${prefixes}#include <volk.h>\n")
  file(CONFIGURE OUTPUT ${folder}/private_volk.c
       CONTENT "#include \"private_volk.h\"\n#include <volk.c>\n")
  target_sources(${target} PRIVATE ${folder}/private_volk.c)
  # First, since a folder with other libraries' headers may also have older ones of Vulkan's.
  target_include_directories(${target} SYSTEM BEFORE PRIVATE
    ${folder} ${ONEGPU_VULKAN_DIR} ${ONEGPU_VOLK_DIR})
endfunction()
