# One Catch2 program for each folder of src. A folder with a CMakeLists.txt describes its own tests.
find_package(Catch2 REQUIRED)

add_library(test_support INTERFACE)
target_include_directories(test_support INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support INTERFACE corrmatch corrmatch_private Catch2::Catch2)
target_compile_options(test_support INTERFACE -O1)
target_compile_definitions(test_support INTERFACE CORRMATCH_MPIEXEC="${MPIEXEC_EXECUTABLE}")

add_library(test_main OBJECT support/main.cpp)
target_link_libraries(test_main PUBLIC test_support)

# Tests run on any machine: as root, and on more ranks than cores.
set(test_environment
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    OMPI_MCA_mpi_yield_when_idle=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMP_WAIT_POLICY=passive CORRMATCH_PROGRAM=$<TARGET_FILE:corrmatch_cli>
    CORRMATCH_SOURCE=${PROJECT_SOURCE_DIR})
if(CORRMATCH_SANITIZE)  # Open MPI leaks, in modules that it unloads before they can be named.
  list(APPEND test_environment OMPI_MCA_mca_base_env_list=ASAN_OPTIONS=detect_leaks=0)
endif()

# corrmatch_add_test(NAME COMMAND...): a test with that environment.
function(corrmatch_add_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 900
                       SKIP_REGULAR_EXPRESSION "Skipped: ")
endfunction()

file(GLOB folders LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS
     * engines/*)
list(REMOVE_ITEM folders support CMakeLists.txt)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  elseif(sources)
    string(REPLACE / _ name ${folder})
    add_executable(test_${name} ${sources})
    target_link_libraries(test_${name} PRIVATE test_main)
    corrmatch_add_test(${name} test_${name})
  endif()
endforeach()
corrmatch_add_test(io_public_files test_io [public])
