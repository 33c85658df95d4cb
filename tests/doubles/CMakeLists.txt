# Stand-ins for the GPU drivers. A test finds them through LD_LIBRARY_PATH.
add_library(cuda_double SHARED cuda.c)
target_link_libraries(cuda_double PRIVATE ferry_lower)
target_link_options(cuda_double PRIVATE LINKER:-fini,shut_down)
set_target_properties(cuda_double PROPERTIES OUTPUT_NAME cuda SOVERSION 1)

if(FERRY_HAS_AMD)
  file(GLOB hsa_double_sources CONFIGURE_DEPENDS hsa/*.c)
  add_library(hsa_double SHARED ${hsa_double_sources})
  target_link_libraries(hsa_double PRIVATE ferry_lower)
  # In a folder of its own, so that a test can have either double without the other.
  set_target_properties(hsa_double PROPERTIES OUTPUT_NAME hsa-runtime64 SOVERSION 1
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/hsa)
endif()

add_library(failing_allocator MODULE failing_allocator.c)
set_target_properties(failing_allocator PROPERTIES PREFIX "")
