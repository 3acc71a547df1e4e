# Compiles every C++ block of the manual, as one file.
file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/docs/*.md")
file(GLOB unbuilt RELATIVE "${PROJECT_SOURCE_DIR}/adapters" "${PROJECT_SOURCE_DIR}/adapters/*")
get_property(libraries GLOBAL PROPERTY KNELL_LIBRARIES)
list(REMOVE_ITEM unbuilt ${libraries})
list(TRANSFORM libraries PREPEND knell::)

add_custom_command(OUTPUT snippets.cpp DEPENDS ${pages} gather.cmake VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-Dpages=${pages}" "-Dunbuilt=${unbuilt}" -P "${CMAKE_CURRENT_SOURCE_DIR}/gather.cmake")
add_library(snippets OBJECT EXCLUDE_FROM_ALL snippets.cpp)
target_link_libraries(snippets PRIVATE ${libraries})
set_target_properties(snippets PROPERTIES OPTIMIZE_DEPENDENCIES ON UNITY_BUILD OFF POSITION_INDEPENDENT_CODE ON)
target_compile_options(snippets PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0 -Wno-return-type>)

add_test(NAME Docs.EverySnippetCompiles COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target snippets)
set_tests_properties(Docs.EverySnippetCompiles PROPERTIES LABELS docs)
