add_lit_suite(offload clang-22 cpu)
add_lit_suite(offload clang-19 cpu)
