# Reads releases.def, finds an LLVM for each row, and sets:
#
#   FERRY_ALL_RELEASES       every row, oldest first, as the lists below
#   FERRY_FOUND_RELEASES     those that Ferry is built for
#   FERRY_RELEASES           those of them that have passes
#   FERRY_NEWEST             the last of these
#   FERRY_SONAME_N           the version in the sonames of that release's libraries
#   FERRY_FIELD_N            for each field of release.h that is true, such as FERRY_HAS_FLANG_N
#   FERRY_CLANG_N            its clang
#   FERRY_TOOLS_N            the folder of its tools
#   FERRY_ROOT_N             the folder above that
set(FERRY_LLVM "" CACHE STRING "Prefixes of LLVMs, which are searched before the PATH")
set(FERRY_ONLY_RELEASES "" CACHE STRING "The releases of LLVM to build for; empty for all that are found")
# A shell would end a command at CMake's own separator.
string(REPLACE : ";" FERRY_LLVM "${FERRY_LLVM}")
string(REPLACE , ";" FERRY_ONLY_RELEASES "${FERRY_ONLY_RELEASES}")

set(table ${CMAKE_CURRENT_LIST_DIR}/../releases/releases.def)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
file(READ ${table} rows)
string(REGEX MATCHALL "RELEASE\\([^)]*\\)" rows "${rows}")
set(FERRY_ALL_RELEASES)
foreach(row ${rows})
  string(REGEX MATCH "([0-9]+), \"([0-9.]+)\"" match "${row}")
  set(release ${CMAKE_MATCH_1})
  set(FERRY_SONAME_${release} ${CMAKE_MATCH_2})
  list(PREPEND FERRY_ALL_RELEASES ${release})
  string(REGEX MATCHALL "[a-z0-9_]+ =[ \n]+true" fields "${row}")
  foreach(field ${fields})
    string(REGEX MATCH "^[a-z0-9_]+" field "${field}")
    string(TOUPPER ${field} field)
    set(FERRY_${field}_${release} ON)
  endforeach()
endforeach()

# Sets `version`, the first line that a clang says of itself, its `number`, and its `tools`. A
# wrapper, such as ccache's or a site's, answers for the clang behind it.
function(ask_clang clang)
  execute_process(COMMAND ${clang} --version OUTPUT_VARIABLE said ERROR_QUIET)
  string(REGEX MATCH "[^\n]*clang version ([0-9]+)[^\n]*" version "${said}")
  set(number "${CMAKE_MATCH_1}")
  file(REAL_PATH ${clang} real)
  cmake_path(GET real PARENT_PATH tools)
  if(NOT EXISTS ${tools}/clang-linker-wrapper AND said MATCHES "InstalledDir: ([^\n]+)")
    file(REAL_PATH ${CMAKE_MATCH_1} tools)
  endif()
  return(PROPAGATE version number tools)
endfunction()

# Sets `lacking` to the files that Ferry needs of `release`, and that are not round `tools`.
function(list_lacking release tools)
  set(needed bin/clang bin/clang-linker-wrapper)
  if(FERRY_HAS_PASSES_${release})
    list(APPEND needed bin/ld.lld bin/opt bin/llvm-link include/llvm-c/Core.h include/clang/Frontend
         lib/libLLVM.so)
  endif()
  set(lacking)
  foreach(file ${needed})
    string(REPLACE lib/ lib64/ in_lib64 ${file})
    if(NOT EXISTS ${tools}/../${file} AND NOT EXISTS ${tools}/../${in_lib64})
      list(APPEND lacking ${file})
    endif()
  endforeach()
  # A plugin would bring a second LLVM into a clang that has its own built in.
  if(FERRY_HAS_PASSES_${release} AND NOT lacking)
    execute_process(COMMAND ${tools}/llvm-readobj --needed-libs ${tools}/clang OUTPUT_VARIABLE libraries)
    if(NOT libraries MATCHES libLLVM[.-])
      set(lacking "clang that uses libLLVM.so (LLVM_LINK_LLVM_DYLIB)")
    endif()
  endif()
  list(JOIN lacking ", " lacking)
  return(PROPAGATE lacking)
endfunction()

# A validator of find_program for the current `release`. It notes why it passes one over.
function(is_complete_clang result clang)
  ask_clang(${clang})
  # Several releases may share a folder, whose tools and headers are those of its plain clang.
  if(number STREQUAL release AND EXISTS ${tools}/clang)
    ask_clang(${tools}/clang)
  endif()
  list_lacking(${release} "${tools}")
  if(number STREQUAL release AND lacking)
    cmake_path(GET tools PARENT_PATH root)
    set_property(GLOBAL PROPERTY FERRY_LACKING_${release} "${root} has no ${lacking}")
  endif()
  if(NOT number STREQUAL release OR lacking)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

foreach(prefix ${FERRY_LLVM})
  if(NOT EXISTS ${prefix}/bin/clang)
    message(FATAL_ERROR "FERRY_LLVM names ${prefix}, which has no bin/clang.")
  endif()
endforeach()
foreach(release ${FERRY_ONLY_RELEASES})
  if(NOT release IN_LIST FERRY_ALL_RELEASES)
    message(FATAL_ERROR "FERRY_ONLY_RELEASES names ${release}, which is none of ${FERRY_ALL_RELEASES}.")
  endif()
endforeach()

set(FERRY_FOUND_RELEASES)
set(FERRY_RELEASES)
set(passed_over)
list(TRANSFORM FERRY_LLVM APPEND /bin OUTPUT_VARIABLE given_folders)
foreach(release ${FERRY_ALL_RELEASES})
  set(support ${FERRY_SUPPORT}/clang-${release})
  # A prefix that the user names comes before the last choice, and that before the PATH. So a build
  # folder keeps its LLVM whichever environment it is next used in, for as long as that is complete.
  set(last_folder)
  if(FERRY_CLANG_${release})
    cmake_path(GET FERRY_CLANG_${release} PARENT_PATH last_folder)
  endif()
  unset(FERRY_CLANG_${release} CACHE)
  if(NOT FERRY_ONLY_RELEASES OR release IN_LIST FERRY_ONLY_RELEASES)
    foreach(search "NO_DEFAULT_PATH;PATHS;${given_folders};${last_folder}" "PATHS;/usr/lib/llvm-${release}/bin")
      find_program(FERRY_CLANG_${release} NAMES clang-${release} clang NAMES_PER_DIR ${search}
                   VALIDATOR is_complete_clang NO_CMAKE_FIND_ROOT_PATH)
    endforeach()
  endif()
  if(NOT FERRY_CLANG_${release})
    file(REMOVE_RECURSE ${support})
    get_property(lacking GLOBAL PROPERTY FERRY_LACKING_${release})
    if(lacking)
      list(APPEND passed_over "clang ${release}: ${lacking}")
      ferry_leave_out("clang ${release}" "${lacking}")
    endif()
    continue()
  endif()

  ask_clang(${FERRY_CLANG_${release}})
  set(FERRY_TOOLS_${release} ${tools})
  cmake_path(GET tools PARENT_PATH FERRY_ROOT_${release})
  list(APPEND FERRY_FOUND_RELEASES ${release})
  if(FERRY_HAS_PASSES_${release})
    list(APPEND FERRY_RELEASES ${release})
    set(FERRY_NEWEST ${release})
  endif()
  # See built_compilers.h.
  file(CONFIGURE OUTPUT ${support}/version CONTENT "@version@\n" @ONLY)
  execute_process(COMMAND ${tools}/clang -dumpmachine OUTPUT_FILE ${support}/triple
                  COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${tools}/clang "-###" -E -x c /dev/null ERROR_VARIABLE steps)
  set(sysroot)
  if(steps MATCHES "\"-isysroot\" \"([^\"]+)\"")
    file(RELATIVE_PATH sysroot ${tools} ${CMAKE_MATCH_1})
    string(APPEND sysroot "\n")
  endif()
  file(WRITE ${support}/sysroot "${sysroot}")
  file(REAL_PATH ${tools}/clang clang)
  file(CREATE_LINK ${clang} ${support}/clang SYMBOLIC)
  message(STATUS "Ferry is built for clang ${release} in ${tools}")
endforeach()

if(NOT FERRY_RELEASES)
  foreach(release ${FERRY_ALL_RELEASES})
    if(FERRY_HAS_PASSES_${release})
      list(APPEND served ${release})
    endif()
  endforeach()
  list(JOIN served ", " served)
  list(JOIN passed_over "\n" passed_over)
  message(FATAL_ERROR "Ferry needs an LLVM of one of the releases ${served}, with clang, lld, the "
          "tools, the headers and libLLVM.so. Put its clang on the PATH, or give -DFERRY_LLVM=PREFIX. "
          "`make deps` installs one.\n${passed_over}")
endif()
