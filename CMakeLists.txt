cmake_minimum_required(VERSION 3.18)
project(benchdb VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "Inference benchmark results in one SQLite file")

option(BENCHDB_TESTS "Build the tests" ON)
# Off by default, so that a newer compiler's new warning can't stop a user's build.
option(BENCHDB_WERROR "Treat warnings as errors, as CI and the presets do" OFF)
set(BENCHDB_SANITIZE "" CACHE STRING "A value for -fsanitize, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64 BENCHDB_VERSION="${PROJECT_VERSION}")
# Fused multiply-adds would make results differ between x86 and Arm in the last bit.
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes
                    -Wmissing-prototypes -Wformat=2 -Wvla -ffp-contract=off)
if(BENCHDB_WERROR)
  add_compile_options(-Werror)
endif()
if(BENCHDB_SANITIZE)
  add_compile_options(-fsanitize=${BENCHDB_SANITIZE} -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=${BENCHDB_SANITIZE})
endif()

# Optimising across files makes an import about 4% faster. Only the program takes the time for it:
# the objects also hold plain code, which tests and tools link.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_BUILD_TYPE STREQUAL Release)
  add_compile_options(-flto -ffat-lto-objects)
  add_link_options($<IF:$<STREQUAL:$<TARGET_PROPERTY:NAME>,benchdb>,-flto=auto,-fno-lto>)
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET
                  sqlite3>=3.37 libcjson yaml-0.1 libzstd zlib libxxhash libpcre2-8)
pkg_check_modules(CURL REQUIRED libcurl) # its headers only; src/collect/client/libcurl.c loads it
pkg_check_modules(UNPACKING REQUIRED libarchive expat) # likewise, for src/read/

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c importers/*.c)
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS src/cli/*.c)
list(REMOVE_ITEM core_sources ${cli_sources})

file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     schema/*.sql sql/*.sql web/*.html web/*.css)
add_executable(embed tools/embed/main.c tools/embed/template.c src/model/columns.c src/model/kinds.c
                     src/base/digits.c src/base/mem.c src/base/text.c)
target_include_directories(embed PRIVATE src .)
target_link_libraries(embed PRIVATE PkgConfig::LIBRARIES Threads::Threads m)
add_custom_command(OUTPUT embedded.c DEPENDS embed ${embedded} VERBATIM
                   COMMAND embed ${PROJECT_BINARY_DIR}/embedded.c ${embedded}
                   WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_source_files_properties(embedded.c PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)

add_library(benchdb_core STATIC ${core_sources} embedded.c)
target_include_directories(benchdb_core PUBLIC src .)
target_include_directories(benchdb_core SYSTEM PUBLIC ${CURL_INCLUDE_DIRS} ${UNPACKING_INCLUDE_DIRS})
target_link_libraries(benchdb_core PUBLIC PkgConfig::LIBRARIES Threads::Threads ${CMAKE_DL_LIBS} m)

include(cmake/explorer.cmake)

add_executable(benchdb ${cli_sources})
# Readers allocate what the writer frees, at which glibc's threads wait for one another. A sanitizer
# brings an allocator of its own.
if(NOT BENCHDB_SANITIZE)
  find_library(MIMALLOC mimalloc REQUIRED)
  target_link_libraries(benchdb PRIVATE ${MIMALLOC})
  target_compile_definitions(benchdb PRIVATE BENCHDB_MIMALLOC)
endif()
target_link_libraries(benchdb PRIVATE benchdb_core)

include(cmake/install.cmake)

if(BENCHDB_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
