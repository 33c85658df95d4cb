// CUDA's keywords and vector types.
#pragma once

#ifdef __HIP__
#define __HIPCC__ 1
#elif !defined(__CUDACC__)
#define __CUDACC__ 1
#endif

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device, unavailable("use cudaMallocManaged instead")))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __forceinline__ __inline__ __attribute__((always_inline))
#ifdef __AMDGCN__
#define __launch_bounds__(threads, ...) __attribute__((amdgpu_flat_work_group_size(1, threads)))
#else
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#endif

#define __FERRY_DEVICE static __device__ __forceinline__

#define __FERRY_VECTOR(Name, alignment, members, ...)                                              \
  struct __align__((alignment) < 16 ? (alignment) : 16) Name {                                     \
    members;                                                                                       \
  };                                                                                               \
  __host__ __device__ inline Name make_##Name(__VA_ARGS__)
#define __FERRY_LIST(...) __VA_ARGS__
#define __FERRY_VECTORS(name, T)                                                                   \
  __FERRY_VECTOR(name##1, sizeof(T), T x, T x) { return {x}; }                                     \
  __FERRY_VECTOR(name##2, 2 * sizeof(T), __FERRY_LIST(T x, y), T x, T y) { return {x, y}; }        \
  __FERRY_VECTOR(name##3, sizeof(T), __FERRY_LIST(T x, y, z), T x, T y, T z) { return {x, y, z}; } \
  __FERRY_VECTOR(name##4, 4 * sizeof(T), __FERRY_LIST(T x, y, z, w), T x, T y, T z, T w) {         \
    return {x, y, z, w};                                                                           \
  }

__FERRY_VECTORS(char, signed char)
__FERRY_VECTORS(uchar, unsigned char)
__FERRY_VECTORS(short, short)
__FERRY_VECTORS(ushort, unsigned short)
__FERRY_VECTORS(int, int)
__FERRY_VECTORS(uint, unsigned)
__FERRY_VECTORS(long, long)
__FERRY_VECTORS(ulong, unsigned long)
__FERRY_VECTORS(longlong, long long)
__FERRY_VECTORS(ulonglong, unsigned long long)
__FERRY_VECTORS(float, float)
__FERRY_VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 sides) : x(sides.x), y(sides.y), z(sides.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};
