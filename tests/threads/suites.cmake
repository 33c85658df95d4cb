add_lit_suite(threads clang-22 cpu)
