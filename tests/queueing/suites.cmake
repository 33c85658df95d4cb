add_lit_suite(queueing ${clang} sim)
add_lit_suite(queueing clang-19 sim64 --filter=waits)
