add_lit_suite(threads clang-22 cpu --filter-out=rules)
add_lit_suite(threads clang-22 sim --filter-out=protocol)
