add_lit_suite(offload ${clang} cpu)
add_lit_suite(offload clang-19 sim)
add_lit_suite(offload clang-19 cpu "--filter=control_variables|no_host_version|requires")

# The old releases get the tests that reach what they do differently.
foreach(release 15 16)
  add_lit_suite(offload clang-${release} cpu
                "--filter=attachment|declare_target|mapper_single|nowait|objects|interop_order|requires|old_")
endforeach()
