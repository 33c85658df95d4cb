add_lit_suite(cli ${clang} cpu)
