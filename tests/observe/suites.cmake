add_lit_suite(observe ${clang} cpu)
add_lit_suite(observe ${clang} sim "--filter=(tracing|pgo.*)\\.c")
