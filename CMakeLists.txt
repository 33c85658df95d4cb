cmake_minimum_required(VERSION 3.25)
project(Ferry VERSION 0.1.0 DESCRIPTION "An OpenMP offload runtime" LANGUAGES C CXX)

option(FERRY_WERROR "Treat warnings as errors" OFF)
option(FERRY_TESTS "Build the tests" OFF)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree has the shape of an installation, and `ferry` finds the rest from its own path.
set(FERRY_BIN ${PROJECT_BINARY_DIR}/bin)
set(FERRY_LIB ${PROJECT_BINARY_DIR}/lib)
set(FERRY_SUPPORT ${FERRY_LIB}/ferry)
file(MAKE_DIRECTORY ${FERRY_BIN} ${FERRY_SUPPORT})

# Tables of operations and compilers' signatures leave many parameters unused.
set(FERRY_WARNINGS -Wall -Wextra -Wshadow -Wno-unused-parameter
                   -Wno-missing-field-initializers)
if(FERRY_WERROR)
  list(APPEND FERRY_WARNINGS -Werror)
endif()
add_compile_options(${FERRY_WARNINGS} $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes>)
# conda's compilers would make run paths that come before LD_LIBRARY_PATH, and so hide a driver.
add_link_options(LINKER:--enable-new-dtags)
add_compile_definitions(_GNU_SOURCE)
include_directories(${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})

# Before 2.34 glibc is several libraries, and it lacks a few functions.
include(CheckSourceCompiles)
check_source_compiles(C "#include <features.h>
                         int main(void) { _Static_assert(__GLIBC_PREREQ(2, 34), \"\"); }" FERRY_NEW_GLIBC)
if(NOT FERRY_NEW_GLIBC)
  link_libraries(dl pthread rt)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:-include${PROJECT_SOURCE_DIR}/src/platform/old_glibc.h>")
endif()

find_package(PkgConfig REQUIRED)

# Says that an optional part is not built, now and in `ferry info`.
file(WRITE ${FERRY_SUPPORT}/left-out "")
function(ferry_leave_out part reason)
  message(NOTICE "Ferry is built without ${part}: ${reason}.")
  file(APPEND ${FERRY_SUPPORT}/left-out "${part}: ${reason}\n")
endfunction()

include(src/toolchain/releases.cmake)

add_subdirectory(src)
add_subdirectory(device)
add_subdirectory(device/cpu)
add_subdirectory(packaging)

# For a project that builds Ferry inside itself, and needs all of it before its own first file.
add_custom_target(ferry_everything)
foreach(folder src src/passes src/flang src/ir src/observe/check/probe device device/cpu)
  get_property(targets DIRECTORY ${folder} PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    add_dependencies(ferry_everything ${target})
  endforeach()
endforeach()

if(FERRY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
