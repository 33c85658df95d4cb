add_lit_suite(lifecycle clang-22 cpu)
add_lit_suite(lifecycle clang-19 sim)
