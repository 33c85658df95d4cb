add_lit_suite(fortran clang-22 cpu)
add_lit_suite(fortran clang-22 sim --filter=f90|cmake|shapes)
add_lit_suite(fortran clang-22 sim64 --filter=parallel/reductions)
