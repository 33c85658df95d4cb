// Real and complex numbers to the power of an integer, by repeated squaring.
#include "device/library/fortran/fortran.h"

#define POWER(name, T, Integer)                                                                    \
  T ENTRY(name)(T base, Integer exponent) {                                                        \
    T power = exponent % 2 ? base : 1;                                                             \
    for (Integer rest = exponent / 2; rest; rest /= 2) {                                           \
      base *= base;                                                                                \
      if (rest % 2) power *= base;                                                                 \
    }                                                                                              \
    return exponent < 0 ? (T)1 / power : power;                                                    \
  }

POWER(FPow4i, float, int32_t)
POWER(FPow4k, float, int64_t)
POWER(FPow8i, double, int32_t)
POWER(FPow8k, double, int64_t)
POWER(cpowi, float _Complex, int32_t)
POWER(cpowk, float _Complex, int64_t)
POWER(zpowi, double _Complex, int32_t)
POWER(zpowk, double _Complex, int64_t)
