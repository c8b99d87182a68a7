# One program, in which every test is collective, on several numbers of ranks.
add_executable(test_parallel main.cpp communicator_test.cpp search_test.cpp)
target_link_libraries(test_parallel PRIVATE test_support)
set_target_properties(test_parallel PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/mpi_tests)

foreach(ranks 1 2 3 5)
  corrmatch_add_test(parallel_${ranks} ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:test_parallel>)
endforeach()
corrmatch_add_test(parallel_tcp ${MPIEXEC_EXECUTABLE} -n 3 --mca pml ob1 --mca btl tcp,self
                   --mca btl_tcp_if_include lo $<TARGET_FILE:test_parallel>)

# A job whose ranks fail in chosen ways.
add_executable(failing_job failing_job.cpp)
target_link_libraries(failing_job PRIVATE corrmatch corrmatch_private)
corrmatch_add_test(failing_job bash ${CMAKE_CURRENT_SOURCE_DIR}/failing_job.sh
                   ${MPIEXEC_EXECUTABLE} $<TARGET_FILE:failing_job>)
