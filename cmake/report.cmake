# The report's script, style and drawing libraries become strings in the program.
# Those are in the repository because conda-forge and clusters' modules have none.
set(CORRMATCH_CHART_JS "" CACHE FILEPATH "Another Chart.js 3 or 4 as one file, to embed in reports")
if(NOT CORRMATCH_CHART_JS)
  set(CORRMATCH_CHART_JS ${PROJECT_SOURCE_DIR}/third_party/chart.js/chart.min.js)
endif()

# corrmatch_embed(NAME FILE...) defines report::embedded_NAME(), the files' text end to end.
function(corrmatch_embed name)
  set(text "")
  foreach(file IN LISTS ARGN)
    file(READ ${file} part)
    string(APPEND text "${part}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
  set(source ${PROJECT_BINARY_DIR}/generated/embedded_${name}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "report/page.hpp"
std::string_view corrmatch::report::embedded_@name@() { return R"embedded(@text@)embedded"; }
]])
  set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
  target_sources(corrmatch PRIVATE ${source})
endfunction()

set(report_sources ${PROJECT_SOURCE_DIR}/src/report)
corrmatch_embed(chart_js ${CORRMATCH_CHART_JS})
corrmatch_embed(cytoscape ${PROJECT_SOURCE_DIR}/third_party/cytoscape/cytoscape.min.js)
corrmatch_embed(style ${report_sources}/report.css)
file(GLOB report_scripts CONFIGURE_DEPENDS ${report_sources}/*.js)
list(REMOVE_ITEM report_scripts ${report_sources}/report.js)
corrmatch_embed(script ${report_sources}/report.js ${report_scripts})  # The others use its names.
