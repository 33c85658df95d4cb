# What programs for the CPU device need from Ferry when they are built.

# A release with no passes builds for no other device, but may put this archive on every link line.
foreach(release ${FERRY_FOUND_RELEASES})
  if(NOT FERRY_HAS_PASSES_${release})
    file(CONFIGURE OUTPUT ${FERRY_SUPPORT}/clang-${release}/libomptarget.devicertl.a CONTENT "!<arch>\n")
  endif()
endforeach()

# flang's library frees a derived type's allocatable components when it assigns the whole, and mapped
# ones are not its to free. So a kernel assigns with the GPUs' library, and takes nothing else of it
# but the watch on mapped allocations.
function(build_flang_runtime release)
  set(tools ${FERRY_TOOLS_${release}})
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${release})
  set(library ${PROJECT_SOURCE_DIR}/device/library/fortran)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${library}/*.h)
  set(sources assign assign_derived finalize lifetime types watch)
  list(TRANSFORM sources PREPEND ${library}/objects/)
  set(compile ${tools}/clang -std=c23 -O2 -fPIC -emit-llvm -c ${FERRY_WARNINGS})
  foreach(source ${sources} ${library}/descriptor ${CMAKE_CURRENT_SOURCE_DIR}/fortran_heap)
    cmake_path(GET source FILENAME name)
    list(APPEND parts ${release}/${name}.bc)
    add_custom_command(OUTPUT ${release}/${name}.bc DEPENDS ${source}.c ${headers} VERBATIM
      COMMAND ${compile} -fno-strict-aliasing -I${PROJECT_SOURCE_DIR} ${source}.c
              -o ${release}/${name}.bc)
  endforeach()

  set(entries _FortranAAssign _FortranAAssignPolymorphic __ferry_fortran_watch_*)
  list(JOIN entries , entries)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/flang.c)
  set(bitcode ${FERRY_SUPPORT}/clang-${release}/flang-cpu.bc)
  add_custom_command(OUTPUT ${bitcode} DEPENDS ${source} ${parts} VERBATIM
    COMMAND ${tools}/llvm-link ${parts} -o ${release}/linked.bc
    COMMAND ${tools}/opt -passes=internalize,globaldce ${release}/linked.bc -o ${release}/assignment.bc
            -internalize-public-api-list=${entries}
    COMMAND ${compile} -Xclang -disable-llvm-passes ${source} -o ${release}/flang.bc
    COMMAND ${tools}/llvm-link ${release}/flang.bc ${release}/assignment.bc -o ${bitcode})
  add_custom_target(flang-cpu-runtime-${release} ALL DEPENDS ${bitcode})
endfunction()

foreach(release ${FERRY_RELEASES})
  if(FERRY_HAS_FLANG_${release})
    build_flang_runtime(${release})
  endif()
endforeach()
