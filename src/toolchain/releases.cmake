# Reads releases.def, and sets:
#
#   FERRY_SONAME_VERSIONS    those of every release's libomptarget
#   FERRY_RELEASES           the releases that have passes and whose clang is installed, oldest first
#   FERRY_CLANG_N            that clang
#   FERRY_TOOLS_N            the folder of its tools
#   FERRY_WRAPPER_RUNS_LTO_N as in release.h
#   FERRY_HAS_FLANG_N        likewise
set(table ${CMAKE_CURRENT_LIST_DIR}/releases.def)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
file(READ ${table} rows)
string(REGEX MATCHALL "RELEASE\\([^)]*\\)" rows "${rows}")

set(FERRY_SONAME_VERSIONS)
set(FERRY_RELEASES)
foreach(row ${rows})
  string(REGEX MATCH "([0-9]+), \"([0-9.]+)\"" match "${row}")
  set(release ${CMAKE_MATCH_1})
  list(APPEND FERRY_SONAME_VERSIONS ${CMAKE_MATCH_2})
  if(NOT row MATCHES "has_passes")
    continue()
  endif()
  find_program(FERRY_CLANG_${release} clang-${release})
  if(NOT FERRY_CLANG_${release})
    message(STATUS "clang-${release} is not installed, so Ferry is built without it")
    continue()
  endif()
  list(PREPEND FERRY_RELEASES ${release})
  file(REAL_PATH ${FERRY_CLANG_${release}} clang)
  cmake_path(GET clang PARENT_PATH FERRY_TOOLS_${release})
  string(REGEX MATCH wrapper_runs_lto FERRY_WRAPPER_RUNS_LTO_${release} "${row}")
  string(REGEX MATCH has_flang FERRY_HAS_FLANG_${release} "${row}")
endforeach()
