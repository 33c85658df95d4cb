#   ferry_offload(TARGET... [FOR DEVICE...] [OPTIONS OPTION...])
#
# Compiles and links the targets' C and C++ with `ferry cc` and `ferry c++`. FOR is their --for, and
# OPTIONS are others of theirs, such as --check. Name every target that has or links device code.
#
# The flags depend on the machine's GPUs and toolkit, and under FetchContent there is no command to
# ask until it is built. So the command goes in front of the compiler, as a launcher.
function(ferry_offload)
  cmake_parse_arguments(PARSE_ARGV 0 given "" "" "FOR;OPTIONS")
  if(CMAKE_VERSION VERSION_LESS 3.21)
    message(FATAL_ERROR "ferry_offload needs CMake 3.21. With an older one, set CC=ferry-cc.")
  endif()
  get_property(ferry GLOBAL PROPERTY FERRY_COMMAND)
  if(NOT "$ENV{FERRY_FOR}" STREQUAL "")
    set(FERRY_CONFIGURED_FOR "$ENV{FERRY_FOR}" CACHE INTERNAL "FERRY_FOR, when it was last set")
  endif()
  list(JOIN given_FOR "," devices)
  if(devices STREQUAL "")
    set(devices "${FERRY_CONFIGURED_FOR}")
  endif()
  # Makefiles compile again when a flag changes, but not when a launcher does.
  string(MD5 choice "${devices} ${given_OPTIONS}")
  set_property(TARGET ${given_UNPARSED_ARGUMENTS} APPEND PROPERTY COMPILE_DEFINITIONS FERRY_CHOICE_${choice})
  foreach(language C CXX)
    set(command cc)
    if(language STREQUAL "CXX")
      set(command c++)
    endif()
    set(launcher "${ferry}" ${command} "--for=${devices}" ${given_OPTIONS} --in-place-of)
    set_target_properties(${given_UNPARSED_ARGUMENTS} PROPERTIES
      ${language}_COMPILER_LAUNCHER "${launcher}" ${language}_LINKER_LAUNCHER "${launcher}")
    # CMake would use gcc's flags and archiver, which cannot index clang's bitcode.
    if(CMAKE_${language}_COMPILER_ID STREQUAL "GNU")
      foreach(suffix "" _DEBUG _RELEASE _RELWITHDEBINFO _MINSIZEREL)
        set_target_properties(${given_UNPARSED_ARGUMENTS} PROPERTIES
          INTERPROCEDURAL_OPTIMIZATION${suffix} OFF)
      endforeach()
    endif()
  endforeach()
  if(TARGET ferry_everything)
    foreach(target IN LISTS given_UNPARSED_ARGUMENTS)
      add_dependencies(${target} ferry_everything)
    endforeach()
  endif()
endfunction()
