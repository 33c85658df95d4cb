// For CUDA and HIP tests.
#pragma once

static int failures;
#define EXPECT(condition)                                                                          \
  ((condition) ? (void)0 : (void)(failures++, printf("line %d: %s\n", __LINE__, #condition)))

template <class T> static T *managed(size_t count) {
  T *values = nullptr;
  EXPECT(cudaMallocManaged(&values, count * sizeof(T)) == cudaSuccess);
  EXPECT(cudaMemset(values, 0, count * sizeof(T)) == cudaSuccess);
  return values;
}
