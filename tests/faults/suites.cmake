add_lit_suite(faults ${clang} cpu)
add_lit_suite(faults ${clang} sm_90 WITH_DOUBLE)
add_lit_suite(faults ${clang} gfx942 WITH_DOUBLE)
