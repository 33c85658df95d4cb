add_lit_suite(libc clang-22 sim)
add_lit_suite(libc clang-19 sim64)
# With no GPU these are built and linked, but not run.
add_lit_suite(libc clang-19 sm_90 -Drunner=true)
add_lit_suite(libc clang-22 gfx942 -Drunner=true)
