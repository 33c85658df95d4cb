add_lit_suite(grids clang-22 sim)
add_lit_suite(grids clang-22 sim64 --filter=\\.cu$)
