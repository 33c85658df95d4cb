# The plugin for flang's front end, lib/ferry/clang-N/flang.so. The flang that loads it has all that
# it calls, but for MLIR's C API.
ferry_sources(repair_sources .)
foreach(release ${FERRY_RELEASES})
  set(root ${FERRY_ROOT_${release}})
  file(GLOB c_api ${root}/lib/libMLIRCAPIIR.a ${root}/lib64/libMLIRCAPIIR.a)
  if(NOT FERRY_HAS_FLANG_${release})
    continue()
  elseif(NOT EXISTS ${root}/bin/flang OR NOT EXISTS ${root}/include/flang/Frontend)
    ferry_leave_out("flang ${release}" "${root} has no flang with its headers")
    continue()
  elseif(NOT c_api)
    ferry_leave_out("flang ${release}" "${root} has no MLIR with libMLIRCAPIIR.a")
    continue()
  endif()

  add_library(flang-${release} MODULE plugin.cpp sharing.cpp builder/replacements.cpp ${repair_sources})
  ferry_join_sources(flang-${release} plugin.cpp sharing.cpp)
  target_include_directories(flang-${release} SYSTEM PRIVATE ${root}/include)
  target_compile_definitions(flang-${release} PRIVATE FLANG_LITTLE_ENDIAN)
  # Optimizing what flang's headers define, or describing it, would only slow the build.
  set(cxx_flags -fno-rtti -fno-exceptions -g0 -O0)
  target_compile_options(flang-${release} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${cxx_flags}>")
  target_link_libraries(flang-${release} PRIVATE passes-${release} ${c_api})
  set_target_properties(flang-${release} PROPERTIES PREFIX "" OUTPUT_NAME flang
                        CXX_VISIBILITY_PRESET default
                        LIBRARY_OUTPUT_DIRECTORY ${FERRY_SUPPORT}/clang-${release})
endforeach()
