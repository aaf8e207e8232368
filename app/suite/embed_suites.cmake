# cmake -DFOLDER=suites -DOUTPUT=file -P embed_suites.cmake writes the rows of builtin_suites().
file(GLOB files ${FOLDER}/*.yaml)
set(rows "")
foreach(file IN LISTS files)
  cmake_path(GET file STEM LAST_ONLY name)
  file(READ ${file} text)
  string(APPEND rows "{\"${name}\", R\"onegpu_suite(${text})onegpu_suite\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${rows}")
