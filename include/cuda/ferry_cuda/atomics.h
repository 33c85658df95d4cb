// Atomic operations. Like CUDA's, they hold for the whole device and order nothing else.
#pragma once

#define __FERRY_RELAXED __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE

template <class T> struct __ferry_same {
  typedef T type;
};

// The address alone decides the type, so that `atomicAdd(&sum, 1)` suits any.
#define __FERRY_ATOMIC(name, builtin)                                                              \
  template <class T> __FERRY_DEVICE T name(T *address, typename __ferry_same<T>::type value) {     \
    return builtin(address, value, __FERRY_RELAXED);                                               \
  }

__FERRY_ATOMIC(atomicAdd, __scoped_atomic_fetch_add)
__FERRY_ATOMIC(atomicSub, __scoped_atomic_fetch_sub)
__FERRY_ATOMIC(atomicMin, __scoped_atomic_fetch_min)
__FERRY_ATOMIC(atomicMax, __scoped_atomic_fetch_max)
__FERRY_ATOMIC(atomicAnd, __scoped_atomic_fetch_and)
__FERRY_ATOMIC(atomicOr, __scoped_atomic_fetch_or)
__FERRY_ATOMIC(atomicXor, __scoped_atomic_fetch_xor)
__FERRY_ATOMIC(atomicInc, __scoped_atomic_uinc_wrap)
__FERRY_ATOMIC(atomicDec, __scoped_atomic_udec_wrap)

template <class T> __FERRY_DEVICE T atomicExch(T *address, typename __ferry_same<T>::type value) {
  T old;
  __scoped_atomic_exchange(address, &value, &old, __FERRY_RELAXED);
  return old;
}

template <class T>
__FERRY_DEVICE T atomicCAS(T *address, typename __ferry_same<T>::type expected,
                           typename __ferry_same<T>::type value) {
  __scoped_atomic_compare_exchange(address, &expected, &value, false, __ATOMIC_RELAXED,
                                   __FERRY_RELAXED);
  return expected;
}
