corrmatch_add_test(report bash ${CMAKE_CURRENT_SOURCE_DIR}/browser.sh)
