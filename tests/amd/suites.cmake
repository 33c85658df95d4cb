add_lit_suite(amd clang-22 gfx942 WITH_DOUBLE)
