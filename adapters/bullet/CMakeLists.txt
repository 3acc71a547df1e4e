option(KNELL_BULLET_DOUBLE "Build the Bullet adapter for a Bullet with BT_USE_DOUBLE_PRECISION" OFF)
if(KNELL_BULLET_DOUBLE)
  list(PREPEND CMAKE_FIND_LIBRARY_SUFFIXES -float64.so) # Debian ships both kinds.
endif()
find_package(Bullet MODULE QUIET)
if(NOT BULLET_FOUND)
  message(STATUS "knell: the Bullet adapter is off: Bullet was not found")
  return()
endif()

# Static libraries must come before those that they use.
list(PREPEND BULLET_LIBRARIES ${BULLET_SOFTBODY_LIBRARY})

# Public, because a game that attaches a world has Bullet's headers in hand already.
knell_add_library(bullet PUBLIC knell::core ${BULLET_LIBRARIES})
target_include_directories(knell_bullet SYSTEM PUBLIC ${BULLET_INCLUDE_DIRS})
target_compile_definitions(knell_bullet PUBLIC $<$<BOOL:${KNELL_BULLET_DOUBLE}>:BT_USE_DOUBLE_PRECISION>)
# Once it has inlined the deformable solver's arrays, g++ warns falsely inside Bullet's own headers.
target_compile_options(knell_bullet PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
