add_lit_suite(simulator ${clang} sim)
add_lit_suite(simulator ${clang} sim64)
