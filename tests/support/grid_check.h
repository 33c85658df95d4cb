// For CUDA and HIP tests.
#pragma once

#include <cstdio>
#include <utility>

static int failures;
#define EXPECT(condition)                                                                          \
  ((condition) ? (void)0 : (void)(failures++, printf("line %d: %s\n", __LINE__, #condition)))

#define OK(...) expect_status(__VA_ARGS__, cudaSuccess, __LINE__)
// A failure that is not sticky: it is the thread's last error, once.
#define FAILS(call, status)                                                                        \
  (expect_status(call, status, __LINE__), expect_status(cudaGetLastError(), status, __LINE__),     \
   OK(cudaGetLastError()))

static inline void expect_status(cudaError_t status, cudaError_t expected, int line) {
  if (status == expected) return;
  failures++;
  printf("line %d: %s in place of %s\n", line, cudaGetErrorName(status),
         cudaGetErrorName(expected));
}

template <class T> static T *managed(size_t count) {
  T *values = nullptr;
  EXPECT(cudaMallocManaged(&values, count * sizeof(T)) == cudaSuccess);
  EXPECT(cudaMemset(values, 0, count * sizeof(T)) == cudaSuccess);
  OK(cudaDeviceSynchronize());
  return values;
}
