# Run as a script on every build: writes the checkout's commit to OUTPUT, if that changes it.
cmake_minimum_required(VERSION 3.25)

set(commit unknown)
if(EXISTS ${SOURCE_DIR}/.git)
  execute_process(
    COMMAND git describe --always --dirty --abbrev=12 --exclude=*
    WORKING_DIRECTORY ${SOURCE_DIR}
    OUTPUT_VARIABLE described OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(described)
    set(commit ${described})
  endif()
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "\"@commit@\"\n" @ONLY)
