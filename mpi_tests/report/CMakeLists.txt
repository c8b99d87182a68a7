# Selenium drives the browser, from the Python that tests the package.
if(CORRMATCH_PYTHON)
  corrmatch_add_test(report ${Python_EXECUTABLE} -B -m pytest -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
endif()
