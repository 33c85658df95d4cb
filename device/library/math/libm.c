// math.h, for calls that clang's headers do not catch. What takes more than a few instructions
// comes from NVIDIA's libdevice or AMD's OCML.
#include "device/library/math/libm.h"

#include <limits.h>

#ifdef __AMDGCN__
#define VENDOR(name, f, bits) __ocml_##name##_f##bits
#else
#define VENDOR(name, f, bits) __nv_##name##f
#endif

// Each of these macros defines a function for one type, whose name has the suffix `f`.
#define BOTH(DEFINE, name) DEFINE(name, double, , 64) DEFINE(name, float, f, 32)

#define UNARY(name, T, f, bits)                                                                    \
  T VENDOR(name, f, bits)(T x);                                                                    \
  LIBM(T, name##f, (T x), return VENDOR(name, f, bits)(x))
#define BINARY(name, T, f, bits)                                                                   \
  T VENDOR(name, f, bits)(T x, T y);                                                               \
  LIBM(T, name##f, (T x, T y), return VENDOR(name, f, bits)(x, y))
#define NATIVE(name, T, f, bits) LIBM(T, name##f, (T x), return __builtin_##name##f(x))
#define NATIVE_BINARY(name, T, f, bits)                                                            \
  LIBM(T, name##f, (T x, T y), return __builtin_##name##f(x, y))
#define TO_INTEGER(name, T, f, bits)                                                               \
  LIBM(long, l##name##f, (T x), return (long)__builtin_##name##f(x))                               \
  LIBM(long long, ll##name##f, (T x), return (long long)__builtin_##name##f(x))

// clang-format off
BOTH(UNARY, acos) BOTH(UNARY, acosh) BOTH(UNARY, asin) BOTH(UNARY, asinh) BOTH(UNARY, atan)
BOTH(UNARY, atanh) BOTH(UNARY, cos) BOTH(UNARY, cosh) BOTH(UNARY, sin) BOTH(UNARY, sinh)
BOTH(UNARY, tan) BOTH(UNARY, tanh) BOTH(UNARY, exp) BOTH(UNARY, exp2) BOTH(UNARY, exp10)
BOTH(UNARY, expm1) BOTH(UNARY, log) BOTH(UNARY, log2) BOTH(UNARY, log10) BOTH(UNARY, log1p)
BOTH(UNARY, logb) BOTH(UNARY, cbrt) BOTH(UNARY, erf) BOTH(UNARY, erfc) BOTH(UNARY, lgamma)
BOTH(UNARY, tgamma) BOTH(UNARY, j0) BOTH(UNARY, j1) BOTH(UNARY, y0) BOTH(UNARY, y1)
BOTH(UNARY, sinpi) BOTH(UNARY, cospi)
BOTH(BINARY, atan2) BOTH(BINARY, fdim) BOTH(BINARY, fmod) BOTH(BINARY, hypot)
BOTH(BINARY, nextafter) BOTH(BINARY, pow) BOTH(BINARY, remainder)
BOTH(NATIVE, ceil) BOTH(NATIVE, fabs) BOTH(NATIVE, floor) BOTH(NATIVE, nearbyint) BOTH(NATIVE, rint)
BOTH(NATIVE, round) BOTH(NATIVE, roundeven) BOTH(NATIVE, sqrt) BOTH(NATIVE, trunc)
BOTH(NATIVE_BINARY, copysign) BOTH(NATIVE_BINARY, fmax) BOTH(NATIVE_BINARY, fmin)
BOTH(TO_INTEGER, rint) BOTH(TO_INTEGER, round)
// clang-format on

#ifdef __AMDGCN__
// OCML writes second results to the stack, whose addresses have a type of their own.
#define ON_STACK(T) __attribute__((address_space(5))) T *
#define PARTICULAR(unused, T, f, bits)                                                             \
  T __ocml_sincos_f##bits(T x, ON_STACK(T) cosine);                                                \
  T __ocml_remquo_f##bits(T x, T y, ON_STACK(int) quotient);                                       \
  LIBM(void, sincos##f, (T x, T * sine, T * cosine), T second;                                     \
       *sine = __ocml_sincos_f##bits(x, (ON_STACK(T)) & second); *cosine = second)                 \
  LIBM(T, remquo##f, (T x, T y, int *quotient), int second;                                        \
       T rest = __ocml_remquo_f##bits(x, y, (ON_STACK(int)) & second); *quotient = second;         \
       return rest)                                                                                \
  LIBM(T, ldexp##f, (T x, int n), return __builtin_ldexp##f(x, n))                                 \
  LIBM(T, frexp##f, (T x, int *n), return __builtin_frexp##f(x, n))
#else
#define PARTICULAR(unused, T, f, bits)                                                             \
  void __nv_sincos##f(T x, T *sine, T *cosine);                                                    \
  T __nv_remquo##f(T x, T y, int *quotient), __nv_ldexp##f(T x, int n),                            \
      __nv_frexp##f(T x, int *n);                                                                  \
  LIBM(void, sincos##f, (T x, T * sine, T * cosine), __nv_sincos##f(x, sine, cosine))              \
  LIBM(T, remquo##f, (T x, T y, int *quotient), return __nv_remquo##f(x, y, quotient))             \
  LIBM(T, ldexp##f, (T x, int n), return __nv_ldexp##f(x, n))                                      \
  LIBM(T, frexp##f, (T x, int *n), return __nv_frexp##f(x, n))
#endif
                                                    BOTH(PARTICULAR, )

                                                        static int clamped(long n) {
  return n > INT_MAX ? INT_MAX : n < INT_MIN ? INT_MIN : (int)n;
}

#define OTHERS(unused, T, f, bits)                                                                 \
  int VENDOR(ilogb, f, bits)(T x);                                                                 \
  LIBM(int, ilogb##f, (T x), return VENDOR(ilogb, f, bits)(x))                                     \
  LIBM(T, fma##f, (T x, T y, T z), return __builtin_fma##f(x, y, z))                               \
  LIBM(T, scalbn##f, (T x, int n), return __ferry_ldexp##f(x, n))                                  \
  LIBM(T, scalbln##f, (T x, long n), return __ferry_ldexp##f(x, clamped(n)))                       \
  LIBM(T, nan##f, (const char *tag), return __builtin_nan##f(""))                                  \
  LIBM(T, modf##f, (T x, T * whole), *whole = __builtin_trunc##f(x);                               \
       return __builtin_copysign##f(__builtin_isinf(x) ? 0 : x - *whole, x))                       \
  void __ferry_sincospi##f(T x, T *sine, T *cosine) {                                              \
    *sine = __ferry_sinpi##f(x);                                                                   \
    *cosine = __ferry_cospi##f(x);                                                                 \
  }
BOTH(OTHERS, )

// powi promises no accuracy, and its error grows with the exponent. pown is as accurate as pow.
#define INTEGER_POWERS(unused, T, f, bits)                                                         \
  T __ferry_powi##f(T x, int n) {                                                                  \
    T power = n % 2 ? x : 1;                                                                       \
    for (int rest = n / 2; rest; rest /= 2) {                                                      \
      x *= x;                                                                                      \
      if (rest % 2) power *= x;                                                                    \
    }                                                                                              \
    return n < 0 ? 1 / power : power;                                                              \
  }
BOTH(INTEGER_POWERS, )

static bool is_few_products(int n) { return n >= -1 && n <= 4; }

__attribute__((always_inline)) double __ferry_pown(double x, int n) {
  return is_few_products(n) ? __ferry_powi(x, n) : __ferry_pow(x, n);
}

__attribute__((always_inline)) float __ferry_pownf(float x, int n) {
  if (is_few_products(n)) return __ferry_powif(x, n);
  return (double)(float)n == n ? __ferry_powf(x, (float)n) : (float)__ferry_pow(x, n);
}
