# What `cmake --install` and `cpack` deliver: the command, its man page, and the library.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The installed library is shared, from the same objects, so its users need none of its dependencies.
add_library(corrmatch_shared SHARED $<TARGET_OBJECTS:corrmatch>)
set_target_properties(corrmatch_shared PROPERTIES
  OUTPUT_NAME corrmatch EXPORT_NAME corrmatch LINKER_LANGUAGE CXX VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
add_dependencies(corrmatch_shared corrmatch)
target_compile_features(corrmatch_shared PUBLIC cxx_std_20)
target_link_libraries(corrmatch_shared PRIVATE corrmatch_private)
target_link_options(corrmatch_shared PRIVATE LINKER:--as-needed)

set(man_page ${PROJECT_BINARY_DIR}/corrmatch.1.gz)
add_custom_command(OUTPUT ${man_page}
  COMMAND ${CMAKE_COMMAND} -Dprogram=$<TARGET_FILE:corrmatch_cli> "-Dcommands=${commands}"
          -Dversion=${PROJECT_VERSION} -Dtemplate=${PROJECT_SOURCE_DIR}/docs/corrmatch.1.in
          -P ${CMAKE_CURRENT_LIST_DIR}/man_page.cmake
  DEPENDS corrmatch_cli ${CMAKE_CURRENT_LIST_DIR}/man_page.cmake docs/corrmatch.1.in
  VERBATIM)
add_custom_target(corrmatch_man ALL DEPENDS ${man_page})

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/corrmatch)
install(TARGETS corrmatch_cli)
install(TARGETS corrmatch_shared EXPORT corrmatch INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/corrmatch TYPE INCLUDE)
install(EXPORT corrmatch NAMESPACE corrmatch:: FILE corrmatchConfig.cmake DESTINATION ${config_folder})
write_basic_package_version_file(corrmatchConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/corrmatchConfigVersion.cmake DESTINATION ${config_folder})
install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES CHANGELOG.md CITATION.cff TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES third_party/chart.js/LICENSE.md TYPE DOC RENAME copyright.chart.js)
install(FILES third_party/cytoscape/LICENSE TYPE DOC RENAME copyright.cytoscape)
install(DIRECTORY docs examples job_scripts TYPE DOC USE_SOURCE_PERMISSIONS PATTERN *.in EXCLUDE)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "the corrmatch developers")
  set(CPACK_PACKAGE_DESCRIPTION
      "Finds who is who in two noisy views of one network, with no known pairs, and\nsays how sure it is. Holds the command and the C++ library.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # Linking does not show mpirun, nor that OpenBLAS must share OpenMP's threads.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "openmpi-bin, libopenblas0-openmp")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS libeigen3-dev)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)  # It also makes the package run ldconfig.
  include(CPack)
endif()
