find_package(Bullet MODULE QUIET)
if(NOT BULLET_FOUND)
  message(STATUS "knell: the Bullet adapter is off: Bullet was not found")
  return()
endif()

# Public, because a game that attaches a world has Bullet's headers in hand already.
knell_add_library(bullet PUBLIC knell::core ${BULLET_LIBRARIES})
target_include_directories(knell_bullet SYSTEM PUBLIC ${BULLET_INCLUDE_DIRS})
# Once it has inlined the deformable solver's arrays, g++ warns falsely inside Bullet's own headers.
target_compile_options(knell_bullet PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
