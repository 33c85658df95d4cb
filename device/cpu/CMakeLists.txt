# What programs for the CPU device need from Ferry when they are built.

# clang 15 and 16 build for no other device. 16 puts this archive on every link line.
file(MAKE_DIRECTORY ${FERRY_SUPPORT}/clang-15)
file(CONFIGURE OUTPUT ${FERRY_SUPPORT}/clang-16/libomptarget.devicertl.a CONTENT "!<arch>\n")

if(FERRY_CLANG_22)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/flang.c)
  set(bitcode ${FERRY_SUPPORT}/clang-22/flang-cpu.bc)
  add_custom_command(OUTPUT ${bitcode} DEPENDS ${source} VERBATIM
    COMMAND ${FERRY_CLANG_22} -std=c23 -O2 -fPIC -Xclang -disable-llvm-passes -emit-llvm -c
            ${FERRY_WARNINGS} ${source} -o ${bitcode})
  add_custom_target(flang-cpu-runtime ALL DEPENDS ${bitcode})
endif()
