# A project that uses corrmatch: an installed one, or with -DCORRMATCH_GIT=URL one that it builds.
cmake_minimum_required(VERSION 3.22)
project(corrmatch_examples LANGUAGES CXX)

if(CORRMATCH_GIT)
  include(FetchContent)
  FetchContent_Declare(corrmatch GIT_REPOSITORY ${CORRMATCH_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(corrmatch)
elseif(NOT TARGET corrmatch::corrmatch)
  find_package(corrmatch 0.2 REQUIRED)
endif()

add_executable(match_files files.cpp)
target_link_libraries(match_files PRIVATE corrmatch::corrmatch)

find_package(Eigen3 REQUIRED NO_MODULE)
add_executable(match_matrices matrices.cpp)
target_link_libraries(match_matrices PRIVATE corrmatch::corrmatch Eigen3::Eigen)

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
add_executable(match_on_ranks ranks.cpp)
target_link_libraries(match_on_ranks PRIVATE corrmatch::corrmatch MPI::MPI_CXX)
