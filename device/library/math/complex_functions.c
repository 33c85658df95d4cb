// complex.h, with the branch cuts and special values of C's Annex G. The formulas for roots and
// inverse functions are Kahan's, from "Branch Cuts for Complex Elementary Functions". Functions of
// floats work in double.
#include "device/library/math/libm.h"

typedef struct {
  double x, y;
} Complex;

#define ABS __builtin_fabs
#define SIGNED __builtin_copysign
#define IS_FINITE __builtin_isfinite
#define IS_INFINITE __builtin_isinf
#define IS_NAN __builtin_isnan
#define INFINITY __builtin_inf()
#define NAN __builtin_nan("")

enum { LAST_FINITE_EXP = 709 };

static double larger_part(Complex z) { return __builtin_fmax(ABS(z.x), ABS(z.y)); }
static Complex times_i(Complex z) { return (Complex){-z.y, z.x}; }
static Complex over_i(Complex z) { return (Complex){z.y, -z.x}; }

static Complex on_circle(double angle) {
  Complex z;
  __ferry_sincos(angle, &z.y, &z.x);
  return z;
}

// z times `factor` times e^x, where e^x alone may overflow.
static Complex times_large_exp(Complex z, double factor, double x) {
  double root = __ferry_exp(x / 2);
  return (Complex){z.x * root * factor * root, z.y * root * factor * root};
}

static Complex exp_of(Complex z) {
  if (z.y == 0) return (Complex){__ferry_exp(z.x), z.y};
  if (IS_INFINITE(z.x) && !IS_FINITE(z.y))
    return z.x < 0 ? (Complex){0, SIGNED(0, z.y)} : (Complex){z.x, NAN};
  Complex unit = on_circle(z.y);
  if (z.x > LAST_FINITE_EXP) return times_large_exp(unit, 1, z.x);
  double size = __ferry_exp(z.x);
  return (Complex){size * unit.x, size * unit.y};
}

// Near the unit circle the squares are summed with their rounding errors, since most digits cancel.
static double log_of_size(Complex z) {
#pragma clang fp contract(off)
  double large = larger_part(z), small = ABS(z.x) < ABS(z.y) ? z.x : z.y;
  if (large > 0.5 && large < 2 && !IS_NAN(z.x + z.y)) {
    double first = large * large, second = small * small, less_one = first - 1;
    double errors = __builtin_fma(large, large, -first) + __builtin_fma(small, small, -second) +
                    (first - (less_one + 1));
    return __ferry_log1p(less_one + second + errors) / 2;
  }
  int shift = large > 0x1p1000 ? -2 : large < 0x1p-1000 ? 60 : 0;
  double scale = power_of_two(shift);
  return __ferry_log(__ferry_hypot(z.x * scale, z.y * scale)) - shift * LN2;
}

static Complex log_of(Complex z) { return (Complex){log_of_size(z), __ferry_atan2(z.y, z.x)}; }

static Complex sqrt_of(Complex z) {
  if (IS_INFINITE(z.y)) return (Complex){INFINITY, z.y};
  if (z.x == 0 && z.y == 0) return (Complex){0, z.y};
  double large = larger_part(z);
  int shift = large > 0x1p1000 ? -1 : large < 0x1p-1000 ? 30 : 0;
  double x = ABS(z.x) * power_of_two(2 * shift), y = z.y * power_of_two(2 * shift);
  double major = __builtin_sqrt((x + __ferry_hypot(x, y)) / 2) * power_of_two(-shift);
  double minor = z.y / (2 * major);
  return z.x < 0 ? (Complex){ABS(minor), SIGNED(major, z.y)} : (Complex){major, minor};
}

// A product with an exact zero is zero here, even if the other factor is infinite.
static double product(double a, double b) {
  return (a == 0 && IS_INFINITE(b)) || (b == 0 && IS_INFINITE(a)) ? 0 : a * b;
}

static Complex pow_of(Complex z, Complex w) {
  Complex log = log_of(z);
  return exp_of((Complex){product(w.x, log.x) - product(w.y, log.y),
                          product(w.x, log.y) + product(w.y, log.x)});
}

static Complex sinh_of(Complex z) {
  if (z.y == 0) return (Complex){__ferry_sinh(z.x), z.y};
  if (!IS_FINITE(z.y) && (z.x == 0 || IS_INFINITE(z.x))) return (Complex){z.x, NAN};
  Complex unit = on_circle(z.y);
  if (ABS(z.x) > LAST_FINITE_EXP)
    return times_large_exp((Complex){SIGNED(1, z.x) * unit.x, unit.y}, 0.5, ABS(z.x));
  return (Complex){__ferry_sinh(z.x) * unit.x, __ferry_cosh(z.x) * unit.y};
}

static Complex cosh_of(Complex z) {
  if (z.y == 0) return (Complex){__ferry_cosh(z.x), SIGNED(1, z.x) * z.y};
  if (!IS_FINITE(z.y) && z.x == 0) return (Complex){NAN, 0};
  if (!IS_FINITE(z.y) && IS_INFINITE(z.x)) return (Complex){INFINITY, NAN};
  Complex unit = on_circle(z.y);
  if (ABS(z.x) > LAST_FINITE_EXP)
    return times_large_exp((Complex){unit.x, SIGNED(1, z.x) * unit.y}, 0.5, ABS(z.x));
  return (Complex){__ferry_cosh(z.x) * unit.x, __ferry_sinh(z.x) * unit.y};
}

static Complex tanh_of(Complex z) {
  if (IS_NAN(z.x) && z.y == 0) return z;
  if (!IS_FINITE(z.y) && IS_INFINITE(z.x)) return (Complex){SIGNED(1, z.x), SIGNED(0, z.y)};
  if (!IS_FINITE(z.y)) return (Complex){z.x == 0 ? z.x : NAN, NAN};
  double tangent = __ferry_tan(z.y), secant_squared = 1 + tangent * tangent;
  if (ABS(z.x) > 22)
    return (Complex){SIGNED(1, z.x), 4 * tangent / secant_squared * __ferry_exp(-2 * ABS(z.x))};
  double sinh = __ferry_sinh(z.x), divisor = 1 + secant_squared * sinh * sinh;
  return (Complex){secant_squared * __builtin_sqrt(1 + sinh * sinh) * sinh / divisor,
                   tangent / divisor};
}

// Beyond this, 1 is lost beside z.
static bool is_huge(Complex z) { return larger_part(z) > 0x1p60; }

static Complex asin_of(Complex z) {
  if (z.x == 0 && IS_NAN(z.y)) return z;
  if (is_huge(z)) return (Complex){__ferry_atan2(z.x, ABS(z.y)), SIGNED(log_of_size(z) + LN2, z.y)};
  Complex a = sqrt_of((Complex){1 - z.x, -z.y}), b = sqrt_of((Complex){1 + z.x, z.y});
  return (Complex){__ferry_atan2(z.x, a.x * b.x - a.y * b.y), __ferry_asinh(a.x * b.y - a.y * b.x)};
}

static Complex acos_of(Complex z) {
  if (z.x == 0 && IS_NAN(z.y)) return (Complex){PI / 2, z.y};
  if (is_huge(z))
    return (Complex){__ferry_atan2(ABS(z.y), z.x), -SIGNED(log_of_size(z) + LN2, z.y)};
  Complex a = sqrt_of((Complex){1 - z.x, -z.y}), b = sqrt_of((Complex){1 + z.x, z.y});
  return (Complex){2 * __ferry_atan2(a.x, b.x), __ferry_asinh(b.x * a.y - b.y * a.x)};
}

static Complex acosh_of(Complex z) {
  Complex angle = acos_of(z);
  return (Complex){ABS(angle.y), SIGNED(angle.x, z.y)};
}

static Complex atanh_of(Complex z) {
  double x = ABS(z.x), quarter_turn = IS_NAN(z.y) ? z.y : SIGNED(PI / 2, z.y);
  if (IS_INFINITE(z.x) || IS_INFINITE(z.y) || (x == 0 && IS_NAN(z.y)))
    return (Complex){SIGNED(0, z.x), quarter_turn};
  if (is_huge(z) && !IS_NAN(z.x)) {
    double half_size = __ferry_hypot(z.x / 2, z.y / 2);
    return (Complex){z.x / 4 / half_size / half_size, quarter_turn};
  }
  double real = x == 1 && ABS(z.y) < 0x1p-60
                    ? (LN2 - __ferry_log(ABS(z.y))) / 2
                    : __ferry_log1p(4 * x / ((1 - x) * (1 - x) + z.y * z.y)) / 4;
  return (Complex){SIGNED(real, z.x), __ferry_atan2(2 * z.y, (1 - x) * (1 + x) - z.y * z.y) / 2};
}

static Complex sin_of(Complex z) { return over_i(sinh_of(times_i(z))); }
static Complex cos_of(Complex z) { return cosh_of(times_i(z)); }
static Complex tan_of(Complex z) { return over_i(tanh_of(times_i(z))); }
static Complex asinh_of(Complex z) { return times_i(asin_of(over_i(z))); }
static Complex atan_of(Complex z) { return over_i(atanh_of(times_i(z))); }

static Complex proj_of(Complex z) {
  return IS_INFINITE(z.x) || IS_INFINITE(z.y) ? (Complex){INFINITY, SIGNED(0, z.y)} : z;
}

#define UNPACKED(z) ((Complex){__real__(z), __imag__(z)})
#define RETURN_AS(T, value)                                                                        \
  Complex result = value;                                                                          \
  return __builtin_complex((T)result.x, (T)result.y)

// The second form is for std::complex, whose values travel in other registers.
#define FUNCTION_FOR(name, T, f)                                                                   \
  OVERRIDABLE T _Complex c##name##f(T _Complex z) { RETURN_AS(T, name##_of(UNPACKED(z))); }        \
  void __ferry_complex_##name##f(T result[2], const T z[2]) {                                      \
    Complex value = name##_of((Complex){z[0], z[1]});                                              \
    result[0] = (T)value.x;                                                                        \
    result[1] = (T)value.y;                                                                        \
  }
#define FUNCTION(name) FUNCTION_FOR(name, double, ) FUNCTION_FOR(name, float, f)

// clang-format off
FUNCTION(exp) FUNCTION(log) FUNCTION(sqrt) FUNCTION(proj)
FUNCTION(sin) FUNCTION(cos) FUNCTION(tan) FUNCTION(asin) FUNCTION(acos) FUNCTION(atan)
FUNCTION(sinh) FUNCTION(cosh) FUNCTION(tanh) FUNCTION(asinh) FUNCTION(acosh) FUNCTION(atanh)
// clang-format on

#define OTHERS(T, f)                                                                               \
  T __ferry_hypot##f(T x, T y), __ferry_atan2##f(T y, T x);                                        \
  OVERRIDABLE T cabs##f(T _Complex z) { return __ferry_hypot##f(__real__ z, __imag__ z); }         \
  OVERRIDABLE T carg##f(T _Complex z) { return __ferry_atan2##f(__imag__ z, __real__ z); }         \
  OVERRIDABLE T creal##f(T _Complex z) { return __real__ z; }                                      \
  OVERRIDABLE T cimag##f(T _Complex z) { return __imag__ z; }                                      \
  OVERRIDABLE T _Complex conj##f(T _Complex z) { return ~z; }                                      \
  OVERRIDABLE T _Complex cpow##f(T _Complex z, T _Complex w) {                                     \
    RETURN_AS(T, pow_of(UNPACKED(z), UNPACKED(w)));                                                \
  }
            OTHERS(double, ) OTHERS(float, f)
