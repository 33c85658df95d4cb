// A device's attributes: X(name in CUDA, name in HIP, number, field of FerryCudaProperties).
#pragma once

#define __FERRY_ATTRIBUTES(X)                                                                      \
  X(MaxThreadsPerBlock, MaxThreadsPerBlock, 1, maxThreadsPerBlock)                                 \
  X(MaxBlockDimX, MaxBlockDimX, 2, maxThreadsDim[0])                                               \
  X(MaxBlockDimY, MaxBlockDimY, 3, maxThreadsDim[1])                                               \
  X(MaxBlockDimZ, MaxBlockDimZ, 4, maxThreadsDim[2])                                               \
  X(MaxGridDimX, MaxGridDimX, 5, maxGridSize[0])                                                   \
  X(MaxGridDimY, MaxGridDimY, 6, maxGridSize[1])                                                   \
  X(MaxGridDimZ, MaxGridDimZ, 7, maxGridSize[2])                                                   \
  X(MaxSharedMemoryPerBlock, MaxSharedMemoryPerBlock, 8, sharedMemPerBlock)                        \
  X(TotalConstantMemory, TotalConstantMemory, 9, totalConstMem)                                    \
  X(WarpSize, WarpSize, 10, warpSize)                                                              \
  X(MaxPitch, MaxPitch, 11, memPitch)                                                              \
  X(MaxRegistersPerBlock, MaxRegistersPerBlock, 12, regsPerBlock)                                  \
  X(ClockRate, ClockRate, 13, clockRate)                                                           \
  X(TextureAlignment, TextureAlignment, 14, textureAlignment)                                      \
  X(GpuOverlap, DeviceOverlap, 15, deviceOverlap)                                                  \
  X(MultiProcessorCount, MultiprocessorCount, 16, multiProcessorCount)                             \
  X(KernelExecTimeout, KernelExecTimeout, 17, kernelExecTimeoutEnabled)                            \
  X(Integrated, Integrated, 18, integrated)                                                        \
  X(CanMapHostMemory, CanMapHostMemory, 19, canMapHostMemory)                                      \
  X(ComputeMode, ComputeMode, 20, computeMode)                                                     \
  X(ConcurrentKernels, ConcurrentKernels, 31, concurrentKernels)                                   \
  X(EccEnabled, EccEnabled, 32, ECCEnabled)                                                        \
  X(MemoryClockRate, MemoryClockRate, 36, memoryClockRate)                                         \
  X(GlobalMemoryBusWidth, MemoryBusWidth, 37, memoryBusWidth)                                      \
  X(L2CacheSize, L2CacheSize, 38, l2CacheSize)                                                     \
  X(MaxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor, 39, maxThreadsPerMultiProcessor)     \
  X(AsyncEngineCount, AsyncEngineCount, 40, asyncEngineCount)                                      \
  X(UnifiedAddressing, UnifiedAddressing, 41, unifiedAddressing)                                   \
  X(ComputeCapabilityMajor, ComputeCapabilityMajor, 75, major)                                     \
  X(ComputeCapabilityMinor, ComputeCapabilityMinor, 76, minor)                                     \
  X(MaxSharedMemoryPerMultiprocessor, MaxSharedMemoryPerMultiprocessor, 81,                        \
    sharedMemPerMultiprocessor)                                                                    \
  X(ManagedMemory, ManagedMemory, 83, managedMemory)                                               \
  X(IsMultiGpuBoard, IsMultiGpuBoard, 84, isMultiGpuBoard)                                         \
  X(PageableMemoryAccess, PageableMemoryAccess, 88, pageableMemoryAccess)                          \
  X(ConcurrentManagedAccess, ConcurrentManagedAccess, 89, concurrentManagedAccess)                 \
  X(CooperativeLaunch, CooperativeLaunch, 95, cooperativeLaunch)                                   \
  X(MaxSharedMemoryPerBlockOptin, SharedMemPerBlockOptin, 97, sharedMemPerBlockOptin)

enum __ferry_attribute {
#define __FERRY_ATTRIBUTE(in_cuda, in_hip, number, field)                                          \
  cudaDevAttr##in_cuda = (number), hipDeviceAttribute##in_hip = (number),
  __FERRY_ATTRIBUTES(__FERRY_ATTRIBUTE)
#undef __FERRY_ATTRIBUTE
};
