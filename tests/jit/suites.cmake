add_lit_suite(jit ${clang} cpu)
