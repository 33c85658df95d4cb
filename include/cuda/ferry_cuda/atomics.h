// Atomic operations. Like CUDA's, they order nothing else, and hold for the whole device unless
// their name says otherwise.
#pragma once

template <class T> struct __ferry_same {
  typedef T type;
};

// The address alone decides the type, so that `atomicAdd(&sum, 1)` suits any.
#define __FERRY_OPERAND typename __ferry_same<T>::type
#define __FERRY_ATOMIC(name, operation, scope)                                                     \
  template <class T> __FERRY_DEVICE T name(T *address, __FERRY_OPERAND value) {                    \
    return __scoped_atomic_fetch_##operation(address, value, __ATOMIC_RELAXED, scope);             \
  }

#define __FERRY_ATOMICS(suffix, scope)                                                             \
  __FERRY_ATOMIC(atomicAdd##suffix, add, scope)                                                    \
  __FERRY_ATOMIC(atomicSub##suffix, sub, scope)                                                    \
  __FERRY_ATOMIC(atomicMin##suffix, min, scope)                                                    \
  __FERRY_ATOMIC(atomicMax##suffix, max, scope)                                                    \
  __FERRY_ATOMIC(atomicAnd##suffix, and, scope)                                                    \
  __FERRY_ATOMIC(atomicOr##suffix, or, scope)                                                      \
  __FERRY_ATOMIC(atomicXor##suffix, xor, scope)                                                    \
  __FERRY_ATOMIC(atomicInc##suffix, uinc, scope)                                                   \
  __FERRY_ATOMIC(atomicDec##suffix, udec, scope)                                                   \
  template <class T> __FERRY_DEVICE T atomicExch##suffix(T *address, __FERRY_OPERAND value) {      \
    T old;                                                                                         \
    __scoped_atomic_exchange(address, &value, &old, __ATOMIC_RELAXED, scope);                      \
    return old;                                                                                    \
  }                                                                                                \
  template <class T>                                                                               \
  __FERRY_DEVICE T atomicCAS##suffix(T *address, __FERRY_OPERAND expected,                         \
                                     __FERRY_OPERAND value) {                                      \
    __scoped_atomic_compare_exchange(address, &expected, &value, false, __ATOMIC_RELAXED,          \
                                     __ATOMIC_RELAXED, scope);                                     \
    return expected;                                                                               \
  }

__FERRY_ATOMICS(, __MEMORY_SCOPE_DEVICE)
__FERRY_ATOMICS(_block, __MEMORY_SCOPE_WRKGRP)
__FERRY_ATOMICS(_system, __MEMORY_SCOPE_SYSTEM)
