# The list of commands follows the files, so adding one edits no other file.

# corrmatch_registry(TARGET HEADER TYPE LIST MAKER NAME...) defines the function LIST, which returns
# MAKER() for each NAME, with % in MAKER standing for the name.
function(corrmatch_registry target header type list maker)
  foreach(name IN LISTS ARGN)
    string(REPLACE % ${name} function ${maker})
    string(REGEX MATCH "(.*)::(.*)" _ ${function})
    string(APPEND declarations "namespace ${CMAKE_MATCH_1} { ${type} ${CMAKE_MATCH_2}(); }\n")
    string(APPEND calls "${function}(), ")
  endforeach()
  set(source ${PROJECT_BINARY_DIR}/generated/${target}_registry.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT
       "#include \"${header}\"\n${declarations}std::vector<${type}> ${list}() { return {${calls}}; }\n")
  target_sources(${target} PRIVATE ${source})
endfunction()

file(GLOB commands RELATIVE ${PROJECT_SOURCE_DIR}/src/cli/commands CONFIGURE_DEPENDS src/cli/commands/*.cpp)
list(TRANSFORM commands REPLACE [.]cpp "")
corrmatch_registry(corrmatch_cli cli/command.hpp corrmatch::cli::Command corrmatch::cli::commands
                   corrmatch::cli::%_command ${commands})
