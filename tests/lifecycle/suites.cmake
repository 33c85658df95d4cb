add_lit_suite(lifecycle ${clang} cpu)
add_lit_suite(lifecycle clang-19 sim)
