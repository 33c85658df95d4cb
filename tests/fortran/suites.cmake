add_lit_suite(fortran clang-22 cpu NEEDS flang-22)
add_lit_suite(fortran clang-22 sim NEEDS flang-22 --filter=f90|cmake|shapes)
add_lit_suite(fortran clang-22 sim64 NEEDS flang-22 --filter=parallel/reductions)
