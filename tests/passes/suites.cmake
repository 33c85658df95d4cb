add_lit_suite(passes ${clang} sim)
add_lit_suite(passes clang-19 sim)
