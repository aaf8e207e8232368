# Run as a script: compresses INPUT, and writes to OUTPUT the PackedModule called NAME.
cmake_minimum_required(VERSION 3.25)

file(SIZE ${INPUT} size)
file(ARCHIVE_CREATE OUTPUT ${OUTPUT}.xz PATHS ${INPUT} FORMAT raw COMPRESSION XZ)
file(READ ${OUTPUT}.xz digits HEX)
file(REMOVE ${OUTPUT}.xz)

# Compilers read a string many times as fast as a list of numbers, but some limit its lines.
string(REPEAT . 200 line)
string(REGEX REPLACE .. "\\\\x\\0" bytes "${digits}")
string(REGEX REPLACE ${line} "\\0\"\n\"" lines "${bytes}")
file(WRITE ${OUTPUT} "{\"${NAME}\", ${size},\n\"${lines}\"sv},\n")
