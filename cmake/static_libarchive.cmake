# Debian's shared libarchive loads libxml2 and ICU for formats that we do not read, which adds a
# seventh to the program's start. The archive beside it brings only what we call.
option(CORRMATCH_STATIC_LIBARCHIVE "Link the program to libarchive's archive, if there is one" ON)
if(CORRMATCH_STATIC_LIBARCHIVE AND LibArchive_VERSION VERSION_LESS 3.7 AND EXISTS /etc/debian_version
   AND LibArchive_LIBRARIES MATCHES "^(/usr/lib/.*)/libarchive[.]so$")
  set(archive_libraries libarchive.a libnettle.so liblzma.so libzstd.so libbz2.so)
  list(TRANSFORM archive_libraries PREPEND ${CMAKE_MATCH_1}/)
  foreach(library IN LISTS archive_libraries)
    if(NOT EXISTS ${library})
      return()
    endif()
  endforeach()
  target_link_libraries(corrmatch_cli PRIVATE ${archive_libraries})
  target_link_options(corrmatch_cli PRIVATE LINKER:--as-needed)
endif()
