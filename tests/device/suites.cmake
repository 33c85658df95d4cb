add_lit_suite(device ${clang} sim)
add_lit_suite(device ${clang} sim64)
# tests/long/test-matrix has all the tests for every compiler and device.
add_lit_suite(device clang-19 sim "--filter=across|bare|entry_points|parallel_regions|reductions|static")
add_lit_suite(device ${clang} sm_90 LINK_ONLY "--filter=across|arithmetic|languages")
add_lit_suite(device clang-19 sm_90 LINK_ONLY --filter=dispatch)
add_lit_suite(device clang-19 gfx90a LINK_ONLY "--filter=bare|languages")
add_lit_suite(device ${clang} gfx1100 LINK_ONLY "--filter=memory|tasks")
