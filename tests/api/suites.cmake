add_lit_suite(api ${clang} cpu)
add_lit_suite(api ${clang} sim "--filter=conformance|observed")
add_lit_suite(api ${clang} sim64 --filter=conformance)
add_lit_suite(api ${clang} sm_90 WITH_DOUBLE -Drunner=true --filter=conformance)
