# What `ferry cc --for=sim` needs besides ferry-ir: see src/toolchain/shims/gpu_linker.h.
set(simulator ${FERRY_SUPPORT}/simulator)
file(MAKE_DIRECTORY ${simulator})

# The stand-ins, as one module of bitcode for the host.
file(GLOB stand_in_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
file(GLOB stand_in_headers CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.h
     ${PROJECT_SOURCE_DIR}/wire/*.h)
foreach(source ${stand_in_sources})
  cmake_path(GET source STEM name)
  list(APPEND stand_in_parts ${name}.bc)
  add_custom_command(OUTPUT ${name}.bc DEPENDS ${source} ${stand_in_headers} VERBATIM
    COMMAND ${tools}/clang -std=gnu23 -O2 -fPIC -fvisibility=hidden -fno-math-errno
            -D_GNU_SOURCE -emit-llvm -c -I${PROJECT_SOURCE_DIR} ${FERRY_WARNINGS} ${source}
            -o ${name}.bc)
endforeach()
add_custom_command(OUTPUT ${simulator}/stand-ins.bc DEPENDS ${stand_in_parts} VERBATIM
  COMMAND ${tools}/llvm-link ${stand_in_parts} -o ${simulator}/stand-ins.bc)

# The least that clang takes for a CUDA toolkit. Its libdevice is empty, so calls of libm stay calls.
# It has the real one's triple, and comes from the oldest compiler so that all can read it.
set(toolkit ${simulator}/toolkit)
file(MAKE_DIRECTORY ${toolkit}/nvvm/libdevice)
foreach(folder bin lib)
  file(CONFIGURE OUTPUT ${toolkit}/${folder}/README
       CONTENT "clang looks for this folder, and a package may drop an empty one.\n")
endforeach()
file(CONFIGURE OUTPUT ${toolkit}/include/cuda.h CONTENT "#define CUDA_VERSION 12000\n")
file(CONFIGURE OUTPUT libdevice.ll CONTENT "target triple = \"nvptx64-nvidia-gpulibs\"\n")
list(GET FERRY_RELEASES 0 oldest)
add_custom_command(OUTPUT ${toolkit}/nvvm/libdevice/libdevice.10.bc VERBATIM
  COMMAND ${FERRY_TOOLS_${oldest}}/llvm-as libdevice.ll
          -o ${toolkit}/nvvm/libdevice/libdevice.10.bc)

add_custom_target(simulator ALL DEPENDS ${simulator}/stand-ins.bc
                  ${toolkit}/nvvm/libdevice/libdevice.10.bc)
