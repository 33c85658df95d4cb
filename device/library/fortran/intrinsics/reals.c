// MOD and MODULO of reals, and the functions of the model of real numbers: EXPONENT and its kin.
#include "device/library/fortran/fortran.h"

#include <float.h>

// Beyond this, a scaling by a power of two gives 0 or infinity.
static int clamped(int64_t exponent) {
  enum { LARGEST = 1 << 16 };
  return exponent > LARGEST ? LARGEST : exponent < -LARGEST ? -LARGEST : (int)exponent;
}

// `f` is the suffix of libm's names, and LIMIT the prefix of float.h's.
#define FUNCTIONS(kind, T, f, LIMIT)                                                               \
  T __ferry_fmod##f(T x, T y), __ferry_frexp##f(T x, int *n), __ferry_ldexp##f(T x, int n);        \
                                                                                                   \
  T ENTRY(ModReal##kind)(T a, T p, SOURCE_PARAMETERS) {                                            \
    if (p == 0) fail_at(SOURCE, "the second argument of MOD or MODULO is zero", NULL);             \
    return __ferry_fmod##f(a, p);                                                                  \
  }                                                                                                \
  T ENTRY(ModuloReal##kind)(T a, T p, SOURCE_PARAMETERS) {                                         \
    T rest = ENTRY(ModReal##kind)(a, p, file, line);                                               \
    if (__builtin_isinf(p)) return __builtin_nan##f("");                                           \
    if (rest == 0) return __builtin_copysign##f(0, p);                                             \
    return (rest < 0) != (p < 0) ? rest + p : rest;                                                \
  }                                                                                                \
  int32_t ENTRY(Exponent##kind##_4)(T x) {                                                         \
    int exponent;                                                                                  \
    __ferry_frexp##f(x, &exponent);                                                                \
    return __builtin_isfinite(x) ? exponent : INT32_MAX;                                           \
  }                                                                                                \
  int64_t ENTRY(Exponent##kind##_8)(T x) {                                                         \
    return __builtin_isfinite(x) ? ENTRY(Exponent##kind##_4)(x) : INT64_MAX;                       \
  }                                                                                                \
  T ENTRY(Fraction##kind)(T x) {                                                                   \
    int exponent;                                                                                  \
    return __builtin_isfinite(x) ? __ferry_frexp##f(x, &exponent) : __builtin_nan##f("");          \
  }                                                                                                \
  T ENTRY(Scale##kind)(T x, int64_t n) { return __ferry_ldexp##f(x, clamped(n)); }                 \
  T ENTRY(SetExponent##kind)(T x, int64_t n) {                                                     \
    return ENTRY(Scale##kind)(ENTRY(Fraction##kind)(x), n);                                        \
  }                                                                                                \
  T ENTRY(RRSpacing##kind)(T x) {                                                                  \
    return ENTRY(SetExponent##kind)(__builtin_fabs##f(x), LIMIT##_MANT_DIG);                       \
  }                                                                                                \
  T ENTRY(Spacing##kind)(T x) {                                                                    \
    if (!__builtin_isfinite(x)) return __builtin_nan##f("");                                       \
    T spacing = __ferry_ldexp##f(1, ENTRY(Exponent##kind##_4)(x) - LIMIT##_MANT_DIG);              \
    return x == 0 || spacing < LIMIT##_MIN ? LIMIT##_MIN : spacing;                                \
  }

FUNCTIONS(4, float, f, FLT)
FUNCTIONS(8, double, , DBL)

// NEAREST and the IEEE functions signal exceptions. A GPU has no flags for them, and a kernel that
// would read one does not link.
uint32_t ENTRY(MapException)(uint32_t exceptions) { return exceptions; }
void ENTRY(feraiseexcept)(uint32_t exceptions) {}
