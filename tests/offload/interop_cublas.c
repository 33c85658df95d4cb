// cuBLAS multiplies mapped matrices on an interop stream, between two nowait kernels.
// REQUIRES: nvidia
// RUN: %cc -O2 %s -o %t && %run %t
#include "check.h"

#include <dlfcn.h>

enum { N = 4096, ROUNDS = 4 }; // milliseconds of work, which an unordered kernel would overtake

static struct {
  int (*create)(void **handle);
  int (*destroy)(void *handle);
  int (*set_stream)(void *handle, void *stream);
  int (*multiply)(void *handle, int turn_a, int turn_b, int m, int n, int k, const float *alpha,
                  const float *a, int a_pitch, const float *b, int b_pitch, const float *beta,
                  float *c, int c_pitch);
} cublas;

static void open_cublas(void) {
  const char *const names[] = {"libcublas.so.13", "libcublas.so.12",
                               "/usr/local/cuda/lib64/libcublas.so"};
  void *library = NULL;
  for (int i = 0; i < 3 && !library; i++) library = dlopen(names[i], RTLD_NOW);
  if (!library) {
    fprintf(stderr, "%s: put cuBLAS on LD_LIBRARY_PATH\n", dlerror());
    exit(1);
  }
  *(void **)&cublas.create = dlsym(library, "cublasCreate_v2");
  *(void **)&cublas.destroy = dlsym(library, "cublasDestroy_v2");
  *(void **)&cublas.set_stream = dlsym(library, "cublasSetStream_v2");
  *(void **)&cublas.multiply = dlsym(library, "cublasSgemm_v2");
}

static void check_context(omp_interop_t object) {
  int (*context_of)(void *stream, void **context) =
      dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuStreamGetCtx");
  void *context = NULL;
  CHECK_EQUAL(context_of(omp_get_interop_ptr(object, omp_ipr_targetsync, NULL), &context), 0);
  CHECK(context && context == omp_get_interop_ptr(object, omp_ipr_device_context, NULL));
}

static float a[N * N], b[N * N], c[N * N];

int main(void) {
  open_cublas();
#pragma omp target enter data map(alloc : a, b, c)
#pragma omp target teams distribute parallel for nowait depend(out : c)
  for (int i = 0; i < N * N; i++) {
    a[i] = (float)(i % N % 3);
    b[i] = (float)(i / N % 5);
    c[i] = 1;
  }
  omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object) depend(inout : c)
  check_context(object);
  void *handle;
  CHECK_EQUAL(cublas.create(&handle), 0);
  CHECK_EQUAL(cublas.set_stream(handle, omp_get_interop_ptr(object, omp_ipr_targetsync, NULL)), 0);
  const float one = 1;
#pragma omp target data use_device_addr(a, b, c)
  for (int round = 0; round < ROUNDS; round++)
    CHECK_EQUAL(cublas.multiply(handle, 0, 0, N, N, N, &one, a, N, b, N, &one, c, N), 0);
#pragma omp interop use(object) nowait depend(inout : c)
#pragma omp target teams distribute parallel for nowait depend(inout : c)
  for (int i = 0; i < N * N; i++) c[i] = -c[i];
#pragma omp target exit data map(from : c) depend(in : c)

  for (int i = 0; i < N * N; i++) CHECK_EQUAL(c[i], -1 - ROUNDS * N * (i % N % 3) * (i / N % 5));
  cublas.destroy(handle);
#pragma omp interop destroy(object)
  return verdict();
}
