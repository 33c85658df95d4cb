# What programs for the CPU device need from Ferry when they are built.

# clang 15 and 16 build for no other device. 16 puts this archive on every link line.
file(MAKE_DIRECTORY ${FERRY_SUPPORT}/clang-15)
file(CONFIGURE OUTPUT ${FERRY_SUPPORT}/clang-16/libomptarget.devicertl.a CONTENT "!<arch>\n")

# flang's library frees a derived type's allocatable components when it assigns the whole, and mapped
# ones are not its to free. So a kernel assigns with the GPUs' library, and takes nothing else of it.
if(FERRY_CLANG_22)
  file(REAL_PATH ${FERRY_CLANG_22} clang)
  cmake_path(GET clang PARENT_PATH tools)
  set(library ${PROJECT_SOURCE_DIR}/device/library/fortran)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${library}/*.h)
  set(sources assign assign_derived finalize lifetime types)
  list(TRANSFORM sources PREPEND ${library}/objects/)
  set(compile ${FERRY_CLANG_22} -std=c23 -O2 -fPIC -emit-llvm -c ${FERRY_WARNINGS})
  foreach(source ${sources} ${library}/descriptor ${CMAKE_CURRENT_SOURCE_DIR}/fortran_heap)
    cmake_path(GET source FILENAME name)
    list(APPEND parts ${name}.bc)
    add_custom_command(OUTPUT ${name}.bc DEPENDS ${source}.c ${headers} VERBATIM
      COMMAND ${compile} -fno-strict-aliasing -I${PROJECT_SOURCE_DIR} ${source}.c -o ${name}.bc)
  endforeach()

  set(source ${CMAKE_CURRENT_SOURCE_DIR}/flang.c)
  set(bitcode ${FERRY_SUPPORT}/clang-22/flang-cpu.bc)
  add_custom_command(OUTPUT ${bitcode} DEPENDS ${source} ${parts} VERBATIM
    COMMAND ${tools}/llvm-link ${parts} -o linked.bc
    COMMAND ${tools}/opt -passes=internalize,globaldce linked.bc -o assignment.bc
            -internalize-public-api-list=_FortranAAssign,_FortranAAssignPolymorphic
    COMMAND ${compile} -Xclang -disable-llvm-passes ${source} -o flang.bc
    COMMAND ${tools}/llvm-link flang.bc assignment.bc -o ${bitcode})
  add_custom_target(flang-cpu-runtime ALL DEPENDS ${bitcode})
endif()
