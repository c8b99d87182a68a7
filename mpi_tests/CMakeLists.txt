# One Catch2 program for each folder. A folder with a CMakeLists.txt describes its own tests.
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

# corrmatch_add_test(NAME COMMAND...): a test with that environment.
function(corrmatch_add_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 900)
endfunction()

file(GLOB folders LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *)
list(REMOVE_ITEM folders support CMakeLists.txt)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  elseif(sources)
    add_executable(test_${folder} ${sources})
    target_link_libraries(test_${folder} PRIVATE test_main)
    corrmatch_add_test(${folder} test_${folder})
  endif()
endforeach()
