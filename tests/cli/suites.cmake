add_lit_suite(cli clang-22 cpu)
