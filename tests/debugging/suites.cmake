add_lit_suite(debugging ${clang} cpu)
add_lit_suite(debugging ${clang} sim --filter=gdb)
add_lit_suite(debugging ${clang} sim64 --filter=gdb)
