add_lit_suite(grids ${clang} sim)
add_lit_suite(grids ${clang} sim64 --filter=\\.cu$)
