# The parts of the checker that lie outside the library: see docs/checking.md.

# One object, behind a linker script in a library's name. So it is linked wherever -l puts it in the
# command, and the linker wrapper passes it on to the CPU image's link as well.
add_library(ferry_hooks OBJECT hooks.c)
target_compile_options(ferry_hooks PRIVATE -O2 -g0 -fno-sanitize=all -fno-lto)
add_custom_command(OUTPUT ${FERRY_SUPPORT}/ferry-hooks.o DEPENDS ferry_hooks $<TARGET_OBJECTS:ferry_hooks>
                   COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_OBJECTS:ferry_hooks>
                           ${FERRY_SUPPORT}/ferry-hooks.o)
add_custom_target(ferry_hooks_object ALL DEPENDS ${FERRY_SUPPORT}/ferry-hooks.o)
file(CONFIGURE OUTPUT ${FERRY_SUPPORT}/libferry-hooks.so CONTENT "INPUT(ferry-hooks.o)\n")

add_library(ferry-check SHARED preload_bytes.c preload_memory.c preload_mpi.c preload_tasks.c)
target_compile_options(ferry-check PRIVATE -fno-builtin -fno-sanitize=all)
target_include_directories(ferry-check PRIVATE ${FFI_INCLUDE_DIRS})
target_link_libraries(ferry-check PRIVATE ferry ${FFI_LINK_LIBRARIES})
set_target_properties(ferry-check PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${FERRY_SUPPORT}
                      BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/..;${run_path}")
