# Writes the C file that src/report/page/script.h declares.
# Run as: cmake -DSCRIPT=<bundle> -DLICENCE=<file> -DOUTPUT=<file> -P embed_explorer.cmake
include(${CMAKE_CURRENT_LIST_DIR}/bytes.cmake)

# A content security policy names a script by its SHA-256 in base64, and CMake gives only hex.
# Three hex digits make two of base64.
file(SHA256 ${SCRIPT} hex)
set(alphabet ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/)
set(hash "")
foreach(at RANGE 0 63 3)
  string(SUBSTRING ${hex}00 ${at} 3 digits)
  foreach(part "0x${digits} / 64" "0x${digits} % 64")
    math(EXPR index ${part})
    string(SUBSTRING ${alphabet} ${index} 1 letter)
    string(APPEND hash ${letter})
  endforeach()
endforeach()
string(SUBSTRING ${hash} 0 43 hash)

bytes_of_file(script ${SCRIPT})
bytes_of_file(licence ${LICENCE})
file(WRITE ${OUTPUT} "#include \"report/page/script.h\"
static const unsigned char script[] = ${script};
static const unsigned char licence[] = ${licence};
const struct page_script page_script = {(const char *)script, \"sha256-${hash}=\", (const char *)licence};
")
