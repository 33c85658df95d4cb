# A process must have one libomp, but its soname is libomp.so.5 in Debian and libomp.so elsewhere, and
# each compiler would link its own. So all get libferry's, which is the newest that was found: libomp
# serves the code of older compilers. Sets FERRY_LIBOMP and FERRY_OPENMP_HEADERS.
set(library_folders)
set(header_folders)
foreach(release ${FERRY_RELEASES})
  set(root ${FERRY_ROOT_${release}})
  file(GLOB for_targets LIST_DIRECTORIES true ${root}/lib*/${CMAKE_SYSTEM_PROCESSOR}-*)
  list(PREPEND library_folders ${root}/lib ${root}/lib64 ${for_targets})
  list(PREPEND header_folders ${root}/lib/clang/${release}/include ${root}/lib64/clang/${release}/include
       ${root}/include)
endforeach()
if(CMAKE_CROSSCOMPILING)
  set(library_folders)
endif()
# Debian has the headers of only one release at a time, which need not be among Ferry's.
file(GLOB other_headers /usr/lib/llvm-*/lib/clang/*/include)

if(NOT FERRY_LIBOMP)
  find_library(FERRY_LIBOMP NAMES omp libomp.so.5 NAMES_PER_DIR PATHS ${library_folders}
               NO_DEFAULT_PATH NO_CACHE)
  find_library(FERRY_LIBOMP NAMES libomp.so.5 omp NO_CACHE)
endif()
find_path(FERRY_OPENMP_HEADERS omp-tools.h HINTS ${header_folders} PATHS ${other_headers} NO_CACHE
          NO_CMAKE_PATH NO_CMAKE_ENVIRONMENT_PATH NO_CMAKE_FIND_ROOT_PATH)
if(NOT FERRY_LIBOMP OR NOT FERRY_OPENMP_HEADERS)
  message(FATAL_ERROR "Ferry needs LLVM's libomp and its omp-tools.h, which ${root} lacks. They are "
          "Debian's libomp-${FERRY_NEWEST}-dev, and conda-forge's llvm-openmp.")
endif()
file(REAL_PATH ${FERRY_LIBOMP} FERRY_LIBOMP)

execute_process(COMMAND ${FERRY_TOOLS_${FERRY_NEWEST}}/llvm-readobj --dynamic-table --version-info
                        ${FERRY_LIBOMP} OUTPUT_VARIABLE dynamic COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "soname: \\[([^]]+)" match "${dynamic}")
set(FERRY_LIBOMP_SONAME ${CMAKE_MATCH_1})

# What -lomp finds, and then the dynamic linker.
file(REMOVE ${FERRY_SUPPORT}/libomp.so.5)
foreach(name libomp.so ${FERRY_LIBOMP_SONAME})
  file(CREATE_LINK ${FERRY_LIBOMP} ${FERRY_SUPPORT}/${name} SYMBOLIC)
endforeach()

# For `ferry run`: an empty library under the other soname, which stands for the real one.
set(other_soname libomp.so)
if(FERRY_LIBOMP_SONAME STREQUAL other_soname)
  set(other_soname libomp.so.5)
endif()
string(REGEX MATCHALL "Name: (VERSION|G?OMP_[0-9.]+)\n" versions "${dynamic}")
list(REMOVE_DUPLICATES versions)
string(REGEX REPLACE "Name: ([^\n]+)\n;?" "\\1 {};\n" versions "${versions}")
file(CONFIGURE OUTPUT libomp.map CONTENT "@versions@" @ONLY)
add_library(libomp_alias MODULE ${CMAKE_CURRENT_BINARY_DIR}/nothing.c)
target_link_libraries(libomp_alias PRIVATE ${FERRY_LIBOMP})
target_link_options(libomp_alias PRIVATE LINKER:--no-as-needed LINKER:-soname,${other_soname}
                    "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/libomp.map")
set_target_properties(libomp_alias PROPERTIES PREFIX "" OUTPUT_NAME ferry-preload-libomp
                      LIBRARY_OUTPUT_DIRECTORY ${FERRY_SUPPORT} BUILD_WITH_INSTALL_RPATH ON
                      INSTALL_RPATH $ORIGIN)

# Every compiler takes that libomp's headers. They get a folder without the rest of that release's
# headers, which its own would #include_next.
file(MAKE_DIRECTORY ${FERRY_SUPPORT}/include/openmp)
file(GLOB headers ${FERRY_OPENMP_HEADERS}/omp*.h)
foreach(header ${headers})
  cmake_path(GET header FILENAME name)
  file(CREATE_LINK ${header} ${FERRY_SUPPORT}/include/openmp/${name} SYMBOLIC)
endforeach()
