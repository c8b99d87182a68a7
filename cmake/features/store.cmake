# Checksums come from xxHash, which is used as a header.
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
target_include_directories(corrmatch SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
