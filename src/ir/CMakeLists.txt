# ferry-ir reads the bitcode of every supported compiler, so it needs the newest one's LLVM.
set(tools ${FERRY_TOOLS_${FERRY_NEWEST}})
ferry_sources(tool_sources .)
add_executable(ferry-ir ${tool_sources})
target_compile_definitions(ferry-ir PRIVATE FERRY_LIBOMP_SONAME="${FERRY_LIBOMP_SONAME}")
target_link_libraries(ferry-ir PRIVATE passes-${FERRY_NEWEST})
set_target_properties(ferry-ir PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${FERRY_SUPPORT}
                      BUILD_RPATH "$ORIGIN;$ORIGIN/..")
file(CREATE_LINK ${tools}/ld.lld ${FERRY_SUPPORT}/ld.lld SYMBOLIC)

include(${PROJECT_SOURCE_DIR}/device/simulator/simulator.cmake)
