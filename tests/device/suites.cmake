add_lit_suite(device clang-22 sim)
add_lit_suite(device clang-19 sim)
# With no GPU these are built and linked, but not run.
add_lit_suite(device clang-22 sm_90 -Drunner=true)
add_lit_suite(device clang-19 sm_90 -Drunner=true)
