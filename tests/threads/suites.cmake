add_lit_suite(threads ${clang} cpu --filter-out=rules)
add_lit_suite(threads ${clang} sim --filter-out=protocol)
