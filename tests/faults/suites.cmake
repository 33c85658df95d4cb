add_lit_suite(faults clang-22 cpu)
add_lit_suite(faults clang-22 sm_90 WITH_DOUBLE)
add_lit_suite(faults clang-22 gfx942 WITH_DOUBLE)
