# A plugin fits only the LLVM that it was built for, so each installed release gets its own, as
# lib/ferry/clang-N/passes.so and front_end.so. ferry-ir links the objects of the newest.
ferry_sources(pass_sources .)
file(GLOB_RECURSE bridges CONFIGURE_DEPENDS *bridge.cpp)
file(GLOB front_end_sources CONFIGURE_DEPENDS front_end/*.cpp)

# The JIT's cache must not serve what other passes have made.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pass_sources} ${bridges})
foreach(source ${pass_sources} ${bridges})
  file(READ ${source} text)
  string(SHA1 digest "${digest}${text}")
endforeach()
set_source_files_properties(../runtime/program/jit.c DIRECTORY .. PROPERTIES
                            COMPILE_DEFINITIONS FERRY_PASSES_DIGEST="${digest}")

foreach(release ${FERRY_RELEASES})
  set(root ${FERRY_ROOT_${release}})
  file(GLOB library ${root}/lib/libLLVM.so ${root}/lib64/libLLVM.so)
  list(GET library 0 library)

  add_library(passes-${release} OBJECT ${pass_sources} ${bridges})
  ferry_join_sources(passes-${release} ${bridges})
  target_include_directories(passes-${release} SYSTEM PUBLIC ${root}/include)
  # LLVM may have been built without type information. Its headers' debug information would
  # double the time of the build.
  set(cxx_flags -fno-rtti -fno-exceptions -g1 -O1)
  target_compile_options(passes-${release} PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:${cxx_flags}>")
  target_link_libraries(passes-${release} PUBLIC ferry_lower ${library})

  add_library(plugin-${release} MODULE plugin.cpp)
  target_link_libraries(plugin-${release} PRIVATE passes-${release})
  set_target_properties(plugin-${release} PROPERTIES PREFIX "" OUTPUT_NAME passes
                        LIBRARY_OUTPUT_DIRECTORY ${FERRY_SUPPORT}/clang-${release})

  # The clang that loads it has all that it calls.
  add_library(front-end-${release} MODULE ${front_end_sources})
  ferry_join_sources(front-end-${release} ${front_end_sources})
  target_link_libraries(front-end-${release} PRIVATE ferry_lower)
  target_include_directories(front-end-${release} SYSTEM PRIVATE ${root}/include)
  target_compile_options(front-end-${release} PRIVATE ${cxx_flags} -Wno-nonnull)
  set_target_properties(front-end-${release} PROPERTIES PREFIX "" OUTPUT_NAME front_end
                        CXX_VISIBILITY_PRESET default
                        LIBRARY_OUTPUT_DIRECTORY ${FERRY_SUPPORT}/clang-${release})
endforeach()
