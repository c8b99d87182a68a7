# The kernels' benchmark is built with the tests, and run by bench/run.py.
if(CORRMATCH_TESTS)
  add_executable(bench_kernels bench/kernels.cpp)
  target_include_directories(bench_kernels PRIVATE bench)
  target_link_libraries(bench_kernels PRIVATE corrmatch corrmatch_private)
endif()
