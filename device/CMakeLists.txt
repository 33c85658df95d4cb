# The device runtime is LLVM bitcode, which only the release that wrote it and later ones can read.
# So it is built once for each supported clang that is installed, into lib/ferry/clang-N.
file(GLOB portable_sources CONFIGURE_DEPENDS *.c worksharing/*.c tasks/*.c memory/*.c support/*.c libc/*.c)
file(GLOB headers CONFIGURE_DEPENDS *.h worksharing/*.h tasks/*.h memory/*.h support/*.h libc/*.h
     ../wire/*.h)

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

# Makes `archive` of `bitcode` for the current `release`. A linker wrapper that takes the archive
# from the host's link line wants host objects that wrap the bitcode.
function(archive_runtime archive triple)
  if(FERRY_WRAPPER_TAKES_RUNTIME_${release})
    # The packager would end a path at a comma.
    cmake_path(GET bitcode FILENAME name)
    cmake_path(GET bitcode PARENT_PATH folder)
    set(copy)
    if(FERRY_WRAPPER_TAKES_NO_PASSES_${release})
      set(copy COMMAND ${CMAKE_COMMAND} -E copy ${bitcode} ${support}/${triple}.bc)
    endif()
    add_custom_command(OUTPUT ${archive} DEPENDS ${bitcode} WORKING_DIRECTORY ${folder} VERBATIM
      COMMAND ${tools}/clang-offload-packager -o ${bitcode}.bin
              --image=file=${name},triple=${triple},arch=generic,kind=openmp
      COMMAND ${tools}/clang -c -x c /dev/null -Xclang -fembed-offload-object=${bitcode}.bin
              -o ${bitcode}.o
      COMMAND ${tools}/llvm-ar rcs ${archive} ${bitcode}.o ${copy})
  else()
    add_custom_command(OUTPUT ${archive} DEPENDS ${bitcode} VERBATIM
      COMMAND ${tools}/llvm-ar rcs ${archive} ${bitcode})
  endif()
endfunction()

foreach(release ${FERRY_RELEASES})
  set(tools ${FERRY_TOOLS_${release}})
  set(support ${FERRY_SUPPORT}/clang-${release})
  file(MAKE_DIRECTORY ${support}/nvptx)

  build_bitcode(${release} ${tools} nvptx --target=nvptx64-nvidia-cuda -march= --cuda-feature=+ptx63)
  # The compiler names the archive itself.
  set(archive ${support}/nvptx/libompdevice.a)
  if(FERRY_WRAPPER_TAKES_RUNTIME_${release})
    set(archive ${support}/libomptarget.devicertl.a)
  endif()
  archive_runtime(${archive} nvptx64-nvidia-cuda)
  add_custom_target(device-runtime-${release} ALL DEPENDS ${archive})
  include(arch/amdgcn.cmake)
endforeach()

include(library/library.cmake)
