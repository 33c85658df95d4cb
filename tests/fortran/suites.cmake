add_lit_suite(fortran clang-22 cpu)
