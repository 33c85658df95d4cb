// The few functions of ROCm's libm that clang's complex arithmetic calls, so that it links without
// those libraries. With them, the compiler has put theirs into each file already.
#include "device/primitives.h"

#define MATH(suffix, Type, f)                                                                      \
  OVERRIDABLE int __ocml_isnan_##suffix(Type x) { return __builtin_isnan(x); }                     \
  OVERRIDABLE int __ocml_isinf_##suffix(Type x) { return __builtin_isinf(x); }                     \
  OVERRIDABLE int __ocml_isfinite_##suffix(Type x) { return __builtin_isfinite(x); }               \
  OVERRIDABLE Type __ocml_fabs_##suffix(Type x) { return __builtin_fabs##f(x); }                   \
  OVERRIDABLE Type __ocml_fmax_##suffix(Type x, Type y) { return __builtin_fmax##f(x, y); }        \
  OVERRIDABLE Type __ocml_copysign_##suffix(Type x, Type y) {                                      \
    return __builtin_copysign##f(x, y);                                                            \
  }                                                                                                \
  OVERRIDABLE Type __ocml_scalbn_##suffix(Type x, int n) { return __builtin_ldexp##f(x, n); }      \
  OVERRIDABLE Type __ocml_logb_##suffix(Type x) {                                                  \
    if (x == 0 || !__builtin_isfinite(x)) return x == 0 ? -__builtin_inf##f() : x * x;             \
    int exponent;                                                                                  \
    (void)__builtin_frexp##f(x, &exponent);                                                        \
    return (Type)(exponent - 1);                                                                   \
  }

MATH(f32, float, f)
MATH(f64, double, )
