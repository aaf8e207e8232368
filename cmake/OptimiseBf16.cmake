# Run as a script: does to the bf16 MODULE what glslang's -Os does to others.
# The optimiser skips its passes that remove dead code if it does not know one of a module's
# extensions, and then needs up to 6 GB. So it sees bf16's under a name that it knows.
cmake_minimum_required(VERSION 3.25)

cmake_path(GET SPIRV_OPT PARENT_PATH tools)

function(run tool)
  execute_process(COMMAND ${tools}/${tool} ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(rename_extension from to)
  set(listing ${MODULE}.txt)
  run(spirv-dis --raw-id --no-indent ${MODULE} -o ${listing})
  file(READ ${listing} text)
  string(REPLACE "OpExtension \"${from}\"" "OpExtension \"${to}\"" text "${text}")
  file(WRITE ${listing} "${text}")
  run(spirv-as --target-env vulkan1.3 ${listing} -o ${MODULE})
  file(REMOVE ${listing})
endfunction()

rename_extension(SPV_KHR_bfloat16 SPV_KHR_multiview)
run(spirv-opt --target-env=vulkan1.3 --skip-validation -Os ${MODULE} -o ${MODULE})
rename_extension(SPV_KHR_multiview SPV_KHR_bfloat16)
