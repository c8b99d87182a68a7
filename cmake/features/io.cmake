# zlib reads plain and gzipped files through one call.
find_package(ZLIB REQUIRED)
target_link_libraries(corrmatch_private INTERFACE ZLIB::ZLIB)

find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
target_include_directories(corrmatch_private SYSTEM INTERFACE ${UTFCPP_INCLUDE_DIR})

# fuzz/run builds the fuzzer with clang. This keeps its source compiled and linted.
if(CORRMATCH_TESTS)
  add_library(fuzz_parsers OBJECT fuzz/parsers.cpp)
  target_link_libraries(fuzz_parsers PRIVATE corrmatch corrmatch_private)
endif()
