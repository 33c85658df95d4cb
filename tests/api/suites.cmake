add_lit_suite(api clang-22 cpu)
add_lit_suite(api clang-22 sim "--filter=conformance|observed")
add_lit_suite(api clang-22 sim64 --filter=conformance)
# With no GPU this runs against the driver's double alone.
add_lit_suite(api clang-22 sm_90 -Drunner=true --filter=conformance)
