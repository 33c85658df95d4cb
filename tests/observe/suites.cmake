add_lit_suite(observe clang-22 cpu)
add_lit_suite(observe clang-22 sim "--filter=(tracing|pgo)\\.c")
