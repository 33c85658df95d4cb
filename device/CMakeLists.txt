# The device runtime is LLVM bitcode, which only the release that wrote it and later ones can read.
# So it is built once for each supported clang that is installed, into lib/ferry/clang-N.
file(GLOB portable_sources CONFIGURE_DEPENDS *.c libc/*.c)
file(GLOB headers CONFIGURE_DEPENDS *.h libc/*.h ../wire/*.h)

# Not -ffreestanding: it marks functions so that they cannot be inlined into kernels.
set(device_flags -std=c23 -O2 -nostdlibinc -nogpulib -fvisibility=hidden -fconvergent-functions
                 -fno-strict-aliasing -emit-llvm -c -I${PROJECT_SOURCE_DIR} ${FERRY_WARNINGS})

# Sets `bitcode` to one module of the portable sources and arch/ARCH*.c. Further arguments are flags.
function(build_bitcode release tools arch)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${release}-${arch})
  file(MAKE_DIRECTORY ${folder})
  file(GLOB arch_sources CONFIGURE_DEPENDS arch/${arch}*.c)
  foreach(source ${portable_sources} ${arch_sources})
    cmake_path(GET source STEM name)
    list(APPEND parts ${folder}/${name}.bc)
    add_custom_command(OUTPUT ${folder}/${name}.bc DEPENDS ${source} ${headers} VERBATIM
      COMMAND ${tools}/clang ${ARGN} ${device_flags} ${source} -o ${folder}/${name}.bc)
  endforeach()
  set(hider ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/hide_internals.cmake)
  add_custom_command(OUTPUT ${folder}/runtime.bc DEPENDS ${parts} ${hider} VERBATIM
    COMMAND ${tools}/llvm-link ${parts} -o ${folder}/linked.bc
    COMMAND ${tools}/opt -O2 ${folder}/linked.bc -o ${folder}/optimized.bc
    COMMAND ${CMAKE_COMMAND} -DTOOLS=${tools} -DINPUT=${folder}/optimized.bc
            -DOUTPUT=${folder}/runtime.bc -P ${hider})
  set(bitcode ${folder}/runtime.bc PARENT_SCOPE)
endfunction()

# clang 19 puts the archive on the host's link line, and wants host objects that wrap the bitcode.
function(archive_for_host_link tools archive triple)
  add_custom_command(OUTPUT ${archive} DEPENDS ${bitcode} VERBATIM
    COMMAND ${tools}/clang-offload-packager -o ${bitcode}.bin
            --image=file=${bitcode},triple=${triple},arch=generic,kind=openmp
    COMMAND ${tools}/clang -c -x c /dev/null -Xclang -fembed-offload-object=${bitcode}.bin
            -o ${bitcode}.o
    COMMAND ${tools}/llvm-ar rcs ${archive} ${bitcode}.o)
endfunction()

foreach(release 19 22)
  find_program(FERRY_CLANG_${release} clang-${release})
  if(NOT FERRY_CLANG_${release})
    message(STATUS "clang-${release} is not installed, so it gets no device runtime")
    continue()
  endif()
  file(REAL_PATH ${FERRY_CLANG_${release}} clang)
  cmake_path(GET clang PARENT_PATH tools)
  set(support ${FERRY_SUPPORT}/clang-${release})
  file(MAKE_DIRECTORY ${support}/nvptx)

  set(nvptx_flags --target=nvptx64-nvidia-cuda -march= --cuda-feature=+ptx63)
  build_bitcode(${release} ${tools} nvptx ${nvptx_flags})
  if(release EQUAL 19)
    set(archive ${support}/libomptarget.devicertl.a)
    archive_for_host_link(${tools} ${archive} nvptx64-nvidia-cuda)
  else()
    set(archive ${support}/nvptx/libompdevice.a)
    add_custom_command(OUTPUT ${archive} DEPENDS ${bitcode} VERBATIM
      COMMAND ${tools}/llvm-ar rcs ${archive} ${bitcode})
  endif()

  # Without LTO the compiler merges this file into each source file, which would give each its own
  # copy of the runtime's state. It is empty, and the one copy comes from the archive.
  set(stand_in ${support}/nvptx/empty.bc)
  add_custom_command(OUTPUT ${stand_in} VERBATIM
    COMMAND ${tools}/clang ${nvptx_flags} ${device_flags} -x c /dev/null -o ${stand_in})
  add_custom_target(device-runtime-${release} ALL DEPENDS ${archive} ${stand_in})
  include(arch/amdgcn.cmake)
endforeach()
