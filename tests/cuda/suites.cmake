add_lit_suite(cuda clang-22 sm_90 WITH_DOUBLE)
