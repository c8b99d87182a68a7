# The tutorial needs NetworkX, which the tests of the Python package bring.
if(CORRMATCH_PYTHON)
  corrmatch_add_test(docs ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
endif()
