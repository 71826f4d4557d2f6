# Gives quadrille_study the report's page.

find_file(QUADRILLE_CHART_JS NAMES chart.umd.min.js chart.min.js PATHS /usr/share/javascript/chart.js
  DOC "Chart.js 3 or later, for annotate --html" NO_CMAKE_FIND_ROOT_PATH)
set(chart_library "")
if(QUADRILLE_CHART_JS)
  file(READ ${QUADRILLE_CHART_JS} chart_library)
  # The page must ask for no other file.
  string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" chart_library "${chart_library}")
else()
  message(STATUS "Left out: annotate --html, which needs Chart.js")
endif()
file(READ ${CMAKE_CURRENT_LIST_DIR}/report.html markup)
file(READ ${CMAKE_CURRENT_LIST_DIR}/report.js script)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  ${CMAKE_CURRENT_LIST_DIR}/report.html ${CMAKE_CURRENT_LIST_DIR}/report.js)
configure_file(${CMAKE_CURRENT_LIST_DIR}/files.cpp.in page_files.cpp @ONLY)
target_sources(quadrille_study PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp PROPERTIES
  COMPILE_OPTIONS -Wno-overlength-strings SKIP_UNITY_BUILD_INCLUSION ON)
