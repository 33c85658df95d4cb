add_lit_suite(cuda ${clang} sm_90 WITH_DOUBLE)
