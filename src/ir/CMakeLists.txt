# ferry-ir reads the bitcode of every supported compiler, so it needs the newest one's LLVM.
find_program(FERRY_LLVM_CONFIG llvm-config-22)
if(FERRY_LLVM_CONFIG)
  execute_process(COMMAND ${FERRY_LLVM_CONFIG} --prefix OUTPUT_VARIABLE llvm_prefix
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  find_path(FERRY_LLVM_INCLUDE llvm-c/Core.h PATHS ${llvm_prefix}/include NO_DEFAULT_PATH)
  find_library(FERRY_LLVM_LIBRARY LLVM PATHS ${llvm_prefix}/lib NO_DEFAULT_PATH)
  find_program(FERRY_LLVM_CLANG clang PATHS ${llvm_prefix}/bin NO_DEFAULT_PATH)
endif()
if(NOT FERRY_LLVM_INCLUDE OR NOT FERRY_LLVM_LIBRARY OR NOT FERRY_LLVM_CLANG)
  message(STATUS "LLVM 22's headers, library or clang are not installed, so there is no ferry-ir")
  return()
endif()

ferry_sources(tool_sources .)
add_executable(ferry-ir ${tool_sources})
target_compile_definitions(ferry-ir PRIVATE FERRY_LLD="${llvm_prefix}/bin/ld.lld")
target_link_libraries(ferry-ir PRIVATE passes-22)
set_target_properties(ferry-ir PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${FERRY_SUPPORT})

include(${PROJECT_SOURCE_DIR}/device/simulator/simulator.cmake)
