# Each file is found by its place and name:
#   unit/test_*.c     a cmocka program
#   cli/test_*.py     a unittest module that runs the built benchdb
#   fuzz/fuzz_*.c     a libFuzzer target, which fuzz/run builds and runs
#   tools/*.c         a program that tests or benchmarks start; $BENCHDB_TOOLS is their folder
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE benchdb_core PkgConfig::CMOCKA)
  add_test(NAME unit/${name} COMMAND ${name})
endforeach()

file(GLOB tools CONFIGURE_DEPENDS tools/*.c)
foreach(source ${tools})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE benchdb_core)
endforeach()

# Preloaded by cli/test_faults.py. It replaces malloc, which a sanitizer does too.
if(NOT BENCHDB_SANITIZE)
  add_library(faults MODULE preload/faults.c)
  target_link_libraries(faults PRIVATE ${MIMALLOC})
endif()

# Other builds only compile the targets, which keeps them checked and lets clang-tidy find them.
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/fuzz_*.c)
foreach(source ${fuzzers})
  get_filename_component(name ${source} NAME_WE)
  if(BENCHDB_SANITIZE MATCHES fuzzer)
    add_executable(${name} ${source})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT ${source})
  endif()
  target_link_libraries(${name} PRIVATE benchdb_core)
endforeach()

set(environment BENCHDB=$<TARGET_FILE:benchdb> BENCHDB_TOOLS=${CMAKE_CURRENT_BINARY_DIR}
                BENCHDB_SANITIZE=${BENCHDB_SANITIZE} PYTHONDONTWRITEBYTECODE=1)
file(GLOB cli_tests CONFIGURE_DEPENDS cli/test_*.py)
if(NOT cli_tests OR NOT unit_tests OR NOT fuzzers)
  message(FATAL_ERROR "A kind of test has no files where this list looks for them")
endif()
foreach(source ${cli_tests})
  get_filename_component(name ${source} NAME_WE)
  add_test(NAME cli/${name} COMMAND Python3::Interpreter -m unittest -v ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  # ctest lists a module as skipped when any of its tests was, so that a skip is never silent.
  set_tests_properties(cli/${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 900
                       SKIP_REGULAR_EXPRESSION "\nOK \\(skipped=")
endforeach()
