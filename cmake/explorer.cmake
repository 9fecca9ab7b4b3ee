# Bundles web/explorer/ with Debian's Chart.js into one script, and builds that into benchdb_core.
find_program(ESBUILD esbuild REQUIRED)
find_file(CHART_JS NAMES chart.mjs chart.esm.js PATHS /usr/share/javascript/chart.js REQUIRED
          DOC "Chart.js 3 as a module; Debian's package is libjs-chart.js")
find_file(CHART_JS_LICENCE copyright PATHS /usr/share/doc/libjs-chart.js NO_DEFAULT_PATH REQUIRED
          DOC "The licence of Chart.js, which every page carries")

file(GLOB explorer_sources CONFIGURE_DEPENDS web/explorer/*.js)
add_custom_command(
  OUTPUT explorer.c VERBATIM
  DEPENDS ${explorer_sources} ${CHART_JS} cmake/embed_explorer.cmake cmake/bytes.cmake
  COMMAND ${ESBUILD} ${PROJECT_SOURCE_DIR}/web/explorer/main.js --bundle --minify --target=es2020
          --alias:chart.js=${CHART_JS} --log-level=warning --outfile=explorer.js
  COMMAND ${CMAKE_COMMAND} -DSCRIPT=explorer.js -DLICENCE=${CHART_JS_LICENCE} -DOUTPUT=explorer.c
          -P ${PROJECT_SOURCE_DIR}/cmake/embed_explorer.cmake)
target_sources(benchdb_core PRIVATE explorer.c)

include(GNUInstallDirs)
install(FILES ${CHART_JS_LICENCE} RENAME copyright.chart.js DESTINATION ${CMAKE_INSTALL_DOCDIR})
