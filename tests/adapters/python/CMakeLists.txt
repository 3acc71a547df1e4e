find_package(Python3 QUIET COMPONENTS Interpreter)
knell_needs("the Python test" Python3::Interpreter knell::c knell::files knell::device knell::mesh)
# Python cannot load a library that was built for a sanitizer.
if(NOT KNELL_C_SHARED OR CMAKE_CXX_FLAGS MATCHES -fsanitize)
  return()
endif()

add_test(NAME Python.Ctypes COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/ctypes_test.py")
set_tests_properties(Python.Ctypes PROPERTIES LABELS python ENVIRONMENT KNELL_LIBRARY=$<TARGET_FILE:knell_c>)
