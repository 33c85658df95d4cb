add_lit_suite(device clang-22 sim)
add_lit_suite(device clang-22 sim64)
# tests/long/test-matrix has all the tests for every compiler and device.
add_lit_suite(device clang-19 sim "--filter=across|bare|entry_points|parallel_regions|reductions|static")
# With no GPU these are built and linked, but not run.
add_lit_suite(device clang-22 sm_90 -Drunner=true "--filter=across|arithmetic|languages")
add_lit_suite(device clang-19 sm_90 -Drunner=true --filter=dispatch)
add_lit_suite(device clang-19 gfx90a -Drunner=true "--filter=bare|languages")
add_lit_suite(device clang-22 gfx1100 -Drunner=true "--filter=memory|tasks")
