add_lit_suite(api clang-22 cpu)
add_lit_suite(api clang-22 sim "--filter=conformance|observed")
add_lit_suite(api clang-22 sim64 --filter=conformance)
add_lit_suite(api clang-22 sm_90 WITH_DOUBLE -Drunner=true --filter=conformance)
