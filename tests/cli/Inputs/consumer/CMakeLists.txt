cmake_minimum_required(VERSION 3.25)
project(Consumer C)

if(FERRY_URL)
  include(FetchContent)
  FetchContent_Declare(Ferry GIT_REPOSITORY ${FERRY_URL} GIT_TAG ${FERRY_COMMIT})
  FetchContent_MakeAvailable(Ferry)
else()
  find_package(Ferry 0.1 REQUIRED)
endif()

# With main in an archive too, the link has no object that names a device.
add_library(work STATIC ../where.c)
file(CONFIGURE OUTPUT nothing.c CONTENT "typedef int nothing;\n")
add_executable(where ${CMAKE_BINARY_DIR}/nothing.c)
target_link_libraries(where work)
set(DEVICES cpu CACHE STRING "")
ferry_offload(work where FOR ${DEVICES})
