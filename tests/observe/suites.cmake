add_lit_suite(observe clang-22 cpu)
