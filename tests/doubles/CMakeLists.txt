# Stand-ins for the GPU drivers. A test finds them through LD_LIBRARY_PATH.
add_library(cuda_double SHARED cuda.c)
target_link_libraries(cuda_double PRIVATE ferry_lower)
set_target_properties(cuda_double PROPERTIES OUTPUT_NAME cuda SOVERSION 1)

add_library(failing_allocator MODULE failing_allocator.c)
set_target_properties(failing_allocator PROPERTIES PREFIX "")
