add_lit_suite(api clang-22 cpu)
