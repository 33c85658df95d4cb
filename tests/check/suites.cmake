add_lit_suite(check clang-22 cpu)
