add_lit_suite(simulator clang-22 sim)
add_lit_suite(simulator clang-22 sim64)
