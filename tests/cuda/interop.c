// An interop object has the driver's context and stream, and its constructs wait for that stream.
// A pause gives idle memory back.
// RUN: %cc -O2 %s -o %t && %with-cuda-double CUDA_DOUBLE_LOG=1 %t 2> %t.log
// RUN: FileCheck %s < %t.log
// CHECK: pausing
// CHECK-NEXT: cuMemFree
#include "check.h"

#include <dlfcn.h>

void *llvm_omp_target_alloc_host(size_t size, int device);

static void both_types_have_a_stream(void) {
  omp_interop_t one = omp_interop_none, other = omp_interop_none;
#pragma omp interop init(target, targetsync : one)
#pragma omp interop init(targetsync, target : other)
  void *first = omp_get_interop_ptr(one, omp_ipr_targetsync, NULL);
  void *second = omp_get_interop_ptr(other, omp_ipr_targetsync, NULL);
  CHECK(first && second && first != second);
  CHECK(omp_get_interop_ptr(one, omp_ipr_device_context, NULL));
#pragma omp interop destroy(one)
#pragma omp interop destroy(other)
}

int main(void) {
  both_types_have_a_stream();
  char *on_device = omp_target_alloc(8, 0), *pinned = llvm_omp_target_alloc_host(8, 0);
  void *driver = dlopen("libcuda.so.1", RTLD_NOW), *context = NULL;
  int (*current_context)(void **) = dlsym(driver, "cuCtxGetCurrent");
  int (*download)(void *, void *, size_t, void *) = dlsym(driver, "cuMemcpyDtoHAsync_v2");
  CHECK(omp_target_is_accessible(pinned, 8, 0) && !omp_target_is_accessible(&context, 8, 0));

  omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object)
  current_context(&context);
  CHECK(context && omp_get_interop_ptr(object, omp_ipr_device_context, NULL) == context);
  CHECK_EQUAL(omp_get_interop_int(object, omp_ipr_fr_id, NULL), omp_ifr_cuda);
  CHECK(!strcmp(omp_get_interop_str(object, omp_ipr_vendor_name, NULL), "nvidia"));
  void *stream = omp_get_interop_ptr(object, omp_ipr_targetsync, NULL);

  // The double copies only when somebody waits.
  *pinned = 0;
  omp_target_memset(on_device, 1, 8, 0);
  download(pinned, on_device, 8, stream);
  CHECK_EQUAL(*pinned, 0);
#pragma omp interop use(object)
  CHECK_EQUAL(*pinned, 1);
  omp_target_memset(on_device, 2, 8, 0);
  download(pinned, on_device, 8, stream);
#pragma omp interop destroy(object) nowait depend(out : pinned[0])
#pragma omp taskwait depend(in : pinned[0])
  CHECK_EQUAL(*pinned, 2);

  omp_target_free(omp_target_alloc(1 << 24, 0), 0);
  fputs("pausing\n", stderr);
  CHECK_EQUAL(omp_pause_resource(omp_pause_soft, 0), 0);
  return failed_checks != 0;
}
