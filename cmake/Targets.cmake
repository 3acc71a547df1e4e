# How every knell target is declared.

# Adds the named subfolders of `parent`, or with no names all of them.
function(knell_add_folders parent)
  cmake_path(ABSOLUTE_PATH parent NORMALIZE)
  set(names ${ARGN})
  if(NOT names)
    file(GLOB names RELATIVE "${parent}" CONFIGURE_DEPENDS "${parent}/*")
  endif()
  foreach(name IN LISTS names)
    if(EXISTS "${parent}/${name}/CMakeLists.txt")
      add_subdirectory("${parent}/${name}")
    endif()
  endforeach()
endfunction()

# Leaves the calling folder out, with one line, unless all the listed targets exist.
macro(knell_needs what)
  foreach(needed IN ITEMS ${ARGN})
    if(NOT TARGET ${needed})
      message(STATUS "knell: ${what} is off: ${needed} was not found")
      return()
    endif()
  endforeach()
endmacro()

# Gives a target the calling folder's sources and the project's flags. None of the flags reach its users.
function(knell_configure target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.c *.hpp)
  target_sources(${target} PRIVATE ${sources})
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  if(MSVC)
    # A unity build has more sections than a plain object file can hold.
    target_compile_options(${target} PRIVATE /W4 /utf-8 /permissive- /bigobj)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS NOMINMAX)
  else()
    # ZzFX must round each operation on its own, and replays must not depend on what a compiler chooses to fuse.
    target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno
      -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
      $<$<COMPILE_LANGUAGE:CXX>:-Wnon-virtual-dtor -Woverloaded-virtual>
      # In a unity build g++ takes each source for a header, and warns wrongly of types that are local to it.
      $<$<AND:$<BOOL:${CMAKE_UNITY_BUILD}>,$<COMPILE_LANG_AND_ID:CXX,GNU>>:-Wno-subobject-linkage>)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # At -O3 it warns wrongly, inside libstdc++, of adding a std::string to a literal.
    target_compile_options(${target} PRIVATE -Wno-restrict)
  endif()
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${KNELL_WERROR})
  # A Highway kernel includes itself once for each instruction set, so it must be compiled alone.
  list(FILTER sources INCLUDE REGEX "_kernels\\.cpp$")
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# knell::<name>, from the calling folder. The other arguments go to target_link_libraries.
function(knell_add_library name)
  add_library(knell_${name})
  add_library(knell::${name} ALIAS knell_${name})
  knell_configure(knell_${name})
  set_target_properties(knell_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON
    WINDOWS_EXPORT_ALL_SYMBOLS ON)
  target_include_directories(knell_${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  # Position-independent code would otherwise inline nothing, in case another library replaced the function.
  target_compile_options(knell_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR MATCHES "AMD64|x86_64")
    # On Windows g++ spills AVX vectors with aligned moves to a stack that it does not align (GCC bug 54412).
    target_compile_options(knell_${name} PRIVATE -Wa,-muse-unaligned-vector-move)
  endif()
  target_link_libraries(knell_${name} ${ARGN})
  if(NOT PROJECT_IS_TOP_LEVEL AND NOT KNELL_INSTALL)
    # A game builds only what it links.
    set_target_properties(knell_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  set_property(GLOBAL APPEND PROPERTY KNELL_LIBRARIES ${name})
endfunction()

# On Windows, makes a program's arguments, its variables and the file names that it gives to C libraries UTF-8.
function(knell_use_utf8 target)
  if(MSVC)
    target_sources(${target} PRIVATE "${PROJECT_SOURCE_DIR}/cmake/windows/utf8.manifest")
  elseif(WIN32)
    target_sources(${target} PRIVATE "${PROJECT_SOURCE_DIR}/cmake/windows/utf8.rc")
  endif()
endfunction()

# A program from the calling folder, linked to the other arguments.
function(knell_add_program target)
  add_executable(${target})
  knell_configure(${target})
  knell_use_utf8(${target})
  target_link_libraries(${target} PRIVATE ${ARGN})
endfunction()
