add_lit_suite(amd ${clang} gfx942 WITH_DOUBLE)
