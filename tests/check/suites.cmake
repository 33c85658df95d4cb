add_lit_suite(check ${clang} cpu NEEDS_LIBDW)
