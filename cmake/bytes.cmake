# Sets `result` to a C initializer of the file's bytes, with a zero after them.
function(bytes_of_file result file)
  file(READ ${file} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  set(${result} "{${bytes}0}" PARENT_SCOPE)
endfunction()
