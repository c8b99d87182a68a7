cmake_minimum_required(VERSION 3.22)
project(corrmatch VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "Seedless matching of correlated graphs")

option(CORRMATCH_TESTS "Build the tests" OFF)
option(CORRMATCH_PYTHON "Build the Python package" OFF)
option(CORRMATCH_INSTALL "Make the rules to install and package" ${PROJECT_IS_TOP_LEVEL})
option(CORRMATCH_WERROR "Treat compiler warnings as errors" OFF)
option(CORRMATCH_SANITIZE "Build with ASan and UBSan" OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Installed files keep finding the libraries of a conda environment or a cluster's modules.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# Otherwise CMake pads the build's search path with an empty entry, which means the current folder.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

include(cmake/dependencies.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
list(REMOVE_ITEM library_sources ${cli_sources})

add_library(corrmatch STATIC ${library_sources})
add_library(corrmatch::corrmatch ALIAS corrmatch)
set_target_properties(corrmatch PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(corrmatch PUBLIC cxx_std_20)
target_compile_options(corrmatch PRIVATE -fno-semantic-interposition)
target_include_directories(corrmatch PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(corrmatch PRIVATE corrmatch_private)

add_executable(corrmatch_cli ${cli_sources})
set_target_properties(corrmatch_cli PROPERTIES OUTPUT_NAME corrmatch)
if(NOT PROJECT_IS_TOP_LEVEL AND NOT CORRMATCH_INSTALL)
  set_target_properties(corrmatch_cli PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
target_link_libraries(corrmatch_cli PRIVATE corrmatch corrmatch_private CLI11::CLI11)
set_source_files_properties(src/cli/main.cpp PROPERTIES COMPILE_OPTIONS -O1)  # CLI11 is slow to build.

# One file calls nauty, whose headers are C.
set_source_files_properties(src/engines/exact/canonical.cpp PROPERTIES
  COMPILE_OPTIONS "-isystem${NAUTY_INCLUDE_DIR};-isystem${TRACES_INCLUDE_DIR}"
  COMPILE_DEFINITIONS _Thread_local=thread_local)
# One file knows the version, so that a new one rebuilds nothing else.
set_source_files_properties(src/io/version.cpp PROPERTIES
  COMPILE_DEFINITIONS CORRMATCH_VERSION="${PROJECT_VERSION}")

include(cmake/registries.cmake)
include(cmake/report.cmake)
include(cmake/static_hdf5.cmake)
include(cmake/static_libarchive.cmake)

if(CORRMATCH_TESTS)
  enable_testing()
  add_subdirectory(mpi_tests)
  add_subdirectory(examples)

  add_executable(bench_kernels bench/kernels.cpp)  # Run by bench/run.py.
  target_include_directories(bench_kernels PRIVATE bench)
  target_link_libraries(bench_kernels PRIVATE corrmatch corrmatch_private)

  add_executable(stream_steps bench/stream_steps.cpp)  # Run by bench/run.py.
  target_link_libraries(stream_steps PRIVATE corrmatch corrmatch_private)
  add_executable(trust_features bench/trust_features.cpp)  # Run by bench/fit_trust.py.
  target_link_libraries(trust_features PRIVATE corrmatch corrmatch_private)

  # fuzz/run builds the fuzzer with clang. This keeps its source compiled and linted.
  add_library(fuzz_parsers OBJECT fuzz/parsers.cpp)
  target_link_libraries(fuzz_parsers PRIVATE corrmatch corrmatch_private)
endif()
if(CORRMATCH_PYTHON)
  add_subdirectory(python)
endif()
if(CORRMATCH_INSTALL AND NOT SKBUILD)
  include(cmake/install.cmake)
endif()
