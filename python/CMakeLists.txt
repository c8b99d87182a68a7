# The Python package. pip builds it through pyproject.toml. Otherwise it is made in the build
# folder's python/, for PYTHONPATH.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

set(package ${CMAKE_CURRENT_BINARY_DIR}/corrmatch)
pybind11_add_module(corrmatch_python NO_EXTRAS src/core.cpp src/graphs.cpp src/tables.cpp)
set_target_properties(corrmatch_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
target_link_libraries(corrmatch_python PRIVATE corrmatch corrmatch_private)
target_link_options(corrmatch_python PRIVATE LINKER:--as-needed LINKER:--exclude-libs,ALL)

if(SKBUILD)
  install(TARGETS corrmatch_python DESTINATION corrmatch)
  install(TARGETS corrmatch_cli DESTINATION ${SKBUILD_SCRIPTS_DIR})
  return()
endif()

file(MAKE_DIRECTORY ${package})
file(GLOB modules RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/corrmatch CONFIGURE_DEPENDS corrmatch/*.py)
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/corrmatch/${module} ${package}/${module} SYMBOLIC)
endforeach()

if(CORRMATCH_TESTS)
  get_directory_property(test_environment DIRECTORY ${PROJECT_SOURCE_DIR}/mpi_tests
                         DEFINITION test_environment)
  list(APPEND test_environment PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR}
       CORRMATCH_BUILD=${PROJECT_BINARY_DIR} CORRMATCH_MPIEXEC=${MPIEXEC_EXECUTABLE})
  corrmatch_add_test(python ${Python_EXECUTABLE} -m pytest -q -p no:cacheprovider
                     ${CMAKE_CURRENT_SOURCE_DIR}/tests)
endif()
