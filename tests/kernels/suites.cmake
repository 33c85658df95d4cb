# Valid kernels that the compilers get wrong by themselves.
add_lit_suite(kernels ${clang} cpu)
add_lit_suite(kernels ${clang} sim)
add_lit_suite(kernels ${clang} sim64)
# tests/long/test-matrix has them all.
add_lit_suite(kernels clang-19 sim "--filter=lanes|team|variants|reductions|schedules|lambdas|serial")
