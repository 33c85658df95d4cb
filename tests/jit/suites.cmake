add_lit_suite(jit clang-22 cpu)
