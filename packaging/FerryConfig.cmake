# find_package(Ferry): see FerryOffload.cmake.
get_filename_component(_ferry_command "${CMAKE_CURRENT_LIST_DIR}/../../../bin/ferry" ABSOLUTE)
set_property(GLOBAL PROPERTY FERRY_COMMAND "${_ferry_command}")
if(NOT TARGET Ferry::command)
  add_executable(Ferry::command IMPORTED)
  set_target_properties(Ferry::command PROPERTIES IMPORTED_LOCATION "${_ferry_command}")
endif()
unset(_ferry_command)
include("${CMAKE_CURRENT_LIST_DIR}/FerryOffload.cmake")
