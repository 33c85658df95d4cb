// The calls of Ferry's first CUDA headers, which compiled cudaDeviceSynchronize into nothing. Such
// a program would read results that are not there yet.
#include "base/export.h"
#include "openmp/abi/policy.h"

static _Noreturn void refuse(void) {
  policy_abort(error_advise(
      error_new(ERROR_INVALID, "the program has CUDA or HIP code from an older release of Ferry"),
      "compile its .cu and .hip files again with `ferry c++`"));
}

#define RETIRED(name)                                                                              \
  EXPORT _Noreturn void ferry_cuda_##name(void) __attribute__((alias("refuse")));
RETIRED(allocate)
RETIRED(copy)
RETIRED(copy_rows)
RETIRED(count_devices)
RETIRED(describe_device)
RETIRED(error_text)
RETIRED(fill)
RETIRED(find_symbol)
RETIRED(free)
RETIRED(free_all)
RETIRED(get_device)
RETIRED(last_error)
RETIRED(launch)
RETIRED(set_device)
