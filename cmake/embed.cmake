# Writes the SQL and the page's files into one C file, so that the installed program needs nothing
# beside it. Run as: cmake -DROOT=<source folder> -DFILES=<paths below it> -DOUTPUT=<file> -P embed.cmake
include(${CMAKE_CURRENT_LIST_DIR}/bytes.cmake)
set(code "#include \"base/embedded.h\"\n\n#include <stddef.h>\n")
set(rows "")
foreach(file ${FILES})
  string(MAKE_C_IDENTIFIER ${file} name)
  bytes_of_file(bytes ${ROOT}/${file})
  string(APPEND code "static const unsigned char ${name}[] = ${bytes};\n")
  string(APPEND rows "    {\"${file}\", (const char *)${name}},\n")
endforeach()
file(WRITE ${OUTPUT} "${code}const struct embedded embedded_files[] = {\n${rows}    {NULL, NULL},\n};\n")
