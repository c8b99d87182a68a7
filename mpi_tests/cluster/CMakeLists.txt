# slurm.sh and browser.sh need Slurm and Chromium, and are run by hand.
add_executable(test_cluster match_test.cpp store_test.cpp study_test.cpp)
target_link_libraries(test_cluster PRIVATE test_main)
set_target_properties(test_cluster PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/mpi_tests)
corrmatch_add_test(cluster test_cluster)

corrmatch_add_test(survival bash ${CMAKE_CURRENT_SOURCE_DIR}/survival.sh 6 8)
