# Debian's shared HDF5 loads 30 libraries for reading from the web, which doubles the program's start.
# The archive beside it brings only what we call.
option(CORRMATCH_STATIC_HDF5 "Link the program to HDF5's archive, if there is one" ON)
if(CORRMATCH_STATIC_HDF5 AND HDF5_C_LIBRARY_curl AND HDF5_C_LIBRARY_hdf5 MATCHES "^/usr/lib/(.*)[.]so$")
  set(hdf5_archive /usr/lib/${CMAKE_MATCH_1}.a)
  if(EXISTS ${hdf5_archive})
    target_link_libraries(corrmatch_cli PRIVATE ${hdf5_archive} ${HDF5_C_LIBRARY_sz})
    target_link_options(corrmatch_cli PRIVATE LINKER:--as-needed)
  endif()
endif()
