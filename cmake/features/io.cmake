# zlib reads plain and gzipped files through one call.
find_package(ZLIB REQUIRED)
target_link_libraries(corrmatch_private INTERFACE ZLIB::ZLIB)
