// The few functions of ROCm's libm that clang's complex arithmetic and <random>'s uniform
// distributions call, so that they link without those libraries. With them, the compiler has put
// theirs into each file already.
#include "device/primitives.h"

#define MATH(suffix, Type, Bits, f)                                                                \
  OVERRIDABLE int __ocml_isnan_##suffix(Type x) { return __builtin_isnan(x); }                     \
  OVERRIDABLE int __ocml_isinf_##suffix(Type x) { return __builtin_isinf(x); }                     \
  OVERRIDABLE int __ocml_isfinite_##suffix(Type x) { return __builtin_isfinite(x); }               \
  OVERRIDABLE Type __ocml_fabs_##suffix(Type x) { return __builtin_fabs##f(x); }                   \
  OVERRIDABLE Type __ocml_fmax_##suffix(Type x, Type y) { return __builtin_fmax##f(x, y); }        \
  OVERRIDABLE Type __ocml_copysign_##suffix(Type x, Type y) {                                      \
    return __builtin_copysign##f(x, y);                                                            \
  }                                                                                                \
  OVERRIDABLE Type __ocml_scalbn_##suffix(Type x, int n) { return __builtin_ldexp##f(x, n); }      \
  OVERRIDABLE Type __ocml_nextafter_##suffix(Type x, Type y) {                                     \
    if (x == y || __builtin_isunordered(x, y)) return x == y ? y : x + y;                          \
    if (x == 0) return __builtin_copysign##f(__builtin_bit_cast(Type, (Bits)1), y);                \
    return __builtin_bit_cast(Type, __builtin_bit_cast(Bits, x) + ((x < y) == (x > 0) ? 1 : -1));  \
  }                                                                                                \
  OVERRIDABLE Type __ocml_logb_##suffix(Type x) {                                                  \
    if (x == 0 || !__builtin_isfinite(x)) return x == 0 ? -__builtin_inf##f() : x * x;             \
    int exponent;                                                                                  \
    (void)__builtin_frexp##f(x, &exponent);                                                        \
    return (Type)(exponent - 1);                                                                   \
  }

MATH(f32, float, int32_t, f)
MATH(f64, double, int64_t, )
