add_lit_suite(libc ${clang} sim)
add_lit_suite(libc clang-19 sim64)
add_lit_suite(libc clang-19 sm_90 LINK_ONLY)
add_lit_suite(libc ${clang} gfx942 LINK_ONLY)
