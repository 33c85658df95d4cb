add_lit_suite(queueing clang-22 sim NEEDS flang-22)
add_lit_suite(queueing clang-19 sim64 --filter=waits)
