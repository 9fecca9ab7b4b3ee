# `cmake --install`, and the .deb that `cpack` makes. The program writes its own manual and
# completions, from the tables behind --help.
include(GNUInstallDirs)
find_program(GZIP gzip REQUIRED)

add_custom_command(
  OUTPUT benchdb.1.gz benchdb.bash _benchdb
  DEPENDS benchdb
  COMMAND benchdb help --format man -o benchdb.1
  COMMAND ${GZIP} -9nf benchdb.1
  COMMAND benchdb help --format bash -o benchdb.bash
  COMMAND benchdb help --format zsh -o _benchdb)
add_custom_target(manual ALL DEPENDS benchdb.1.gz benchdb.bash _benchdb)

install(TARGETS benchdb)
install(FILES ${PROJECT_BINARY_DIR}/benchdb.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/benchdb.bash RENAME benchdb
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
# Debian's zsh looks in vendor-completions under /usr, and in site-functions under /usr/local.
foreach(folder vendor-completions site-functions)
  install(FILES ${PROJECT_BINARY_DIR}/_benchdb DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder})
endforeach()
install(FILES LICENSE RENAME copyright DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The benchdb authors")
set(CPACK_PACKAGE_DESCRIPTION "Imports results from vLLM, SGLang, aiperf and other tools into one schema,
answers with SQL views, and runs live sweeps.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps sees neither the SQL that the views use nor a library loaded at run time.
find_file(XLSXWRITER_HEADER xlsxwriter.h REQUIRED)
file(STRINGS ${XLSXWRITER_HEADER} xlsxwriter_version REGEX "define LXW_SOVERSION")
string(REGEX MATCH "[0-9]+" xlsxwriter_version "${xlsxwriter_version}")
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libsqlite3-0 (>= 3.37), libcurl4 | libcurl4t64, libarchive13 | libarchive13t64, libexpat1, libxlsxwriter${xlsxwriter_version}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS sqlite3)
include(CPack)
