# Valid kernels that the compilers get wrong by themselves.
add_lit_suite(kernels clang-22 cpu)
add_lit_suite(kernels clang-22 sim)
add_lit_suite(kernels clang-22 sim64)
# tests/long/test-matrix has them all.
add_lit_suite(kernels clang-19 sim "--filter=lanes|team|variants|reductions|schedules|lambdas|serial")
