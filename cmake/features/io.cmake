# zlib reads plain and gzipped files through one call.
find_package(ZLIB REQUIRED)
target_link_libraries(corrmatch_private INTERFACE ZLIB::ZLIB)

find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
target_include_directories(corrmatch_private SYSTEM INTERFACE ${UTFCPP_INCLUDE_DIR})
