// A part of api.h: questions about a kernel, and hints, of which Ferry needs none.
typedef FerryCudaKernel __FERRY_NAME(FuncAttributes);

enum : unsigned {
  __FERRY_NAME(FuncAttributeMaxDynamicSharedMemorySize) = 8,
  __FERRY_NAME(FuncAttributePreferredSharedMemoryCarveout) = 9,
};
enum __FERRY_NAME(FuncCache) {
  __FERRY_NAME(FuncCachePreferNone),
  __FERRY_NAME(FuncCachePreferShared),
  __FERRY_NAME(FuncCachePreferL1),
  __FERRY_NAME(FuncCachePreferEqual),
};

template <class Kernel> __FERRY_CALL(FuncSetAttribute)(Kernel *, unsigned, int) {
  return FERRY_CUDA_SUCCESS;
}
template <class Kernel> __FERRY_CALL(FuncSetCacheConfig)(Kernel *, __FERRY_NAME(FuncCache)) {
  return FERRY_CUDA_SUCCESS;
}
__FERRY_CALL(DeviceSetCacheConfig)(__FERRY_NAME(FuncCache)) { return FERRY_CUDA_SUCCESS; }

template <class Kernel> __FERRY_CALL(FuncGetAttributes)(FerryCudaKernel *facts, Kernel *kernel) {
  return ferry_cudart_describe_kernel(__func__, (const void *)kernel, facts, sizeof *facts);
}

template <class Kernel>
__FERRY_CALL(OccupancyMaxActiveBlocksPerMultiprocessor)(int *blocks, Kernel *kernel, int threads,
                                                        size_t shared_size) {
  return ferry_cudart_count_resident(__func__, (const void *)kernel, threads, shared_size, blocks);
}

template <class Kernel>
__FERRY_CALL(OccupancyMaxPotentialBlockSize)(int *blocks, int *threads, Kernel *kernel,
                                             size_t shared_size = 0, int most_threads = 0) {
  int number, units;
  __FERRY_TRY(ferry_cudart_find_fullest(__func__, (const void *)kernel, shared_size, threads));
  if (most_threads > 0 && most_threads < *threads) *threads = most_threads;
  __FERRY_TRY(
      ferry_cudart_count_resident(__func__, (const void *)kernel, *threads, shared_size, blocks));
  __FERRY_TRY(ferry_cudart_get_device(&number));
  __FERRY_TRY(__FERRY_NAME(DeviceGetAttribute)(&units, cudaDevAttrMultiProcessorCount, number));
  *blocks *= units;
  return FERRY_CUDA_SUCCESS;
}
