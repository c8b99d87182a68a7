# One file knows the version, so that a new one rebuilds nothing else.
set_source_files_properties(src/io/version.cpp PROPERTIES
  COMPILE_DEFINITIONS CORRMATCH_VERSION="${PROJECT_VERSION}")
