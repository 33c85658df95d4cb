add_lit_suite(passes clang-22 sim)
add_lit_suite(passes clang-19 sim)
