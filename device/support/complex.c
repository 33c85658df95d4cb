// Complex products and quotients, for code that does not get them from clang's <complex.h>. As in
// C's Annex G, a number with one infinite part is infinite, even if the other is NaN.
#include "device/primitives.h"

#define IS_NAN __builtin_isnan
#define IS_INFINITE(real, imaginary) (__builtin_isinf(real) || __builtin_isinf(imaginary))
#define IS_FINITE(real, imaginary) (__builtin_isfinite(real) && __builtin_isfinite(imaginary))

// A part of an infinite number, as a part of its direction.
static INLINE double direction(double part) {
  return __builtin_copysign(__builtin_isinf(part) ? 1 : 0, part);
}

static INLINE void prepare_factor(double *real, double *imaginary) {
  bool is_infinite = IS_INFINITE(*real, *imaginary);
  if (is_infinite || IS_NAN(*real)) *real = direction(*real);
  if (is_infinite || IS_NAN(*imaginary)) *imaginary = direction(*imaginary);
}

static INLINE double _Complex multiply(double a, double b, double c, double d) {
  double real = a * c - b * d, imaginary = a * d + b * c, infinity = __builtin_inf();
  if (!IS_NAN(real) || !IS_NAN(imaginary) || !(IS_INFINITE(a, b) || IS_INFINITE(c, d)))
    return __builtin_complex(real, imaginary);
  prepare_factor(&a, &b);
  prepare_factor(&c, &d);
  return __builtin_complex(infinity * (a * c - b * d), infinity * (a * d + b * c));
}

// Smith's method, which avoids squaring the divisor.
static INLINE double _Complex divide_finite(double a, double b, double c, double d) {
  if (__builtin_fabs(c) >= __builtin_fabs(d)) {
    double ratio = d / c, divisor = c + d * ratio;
    return __builtin_complex((a + b * ratio) / divisor, (b - a * ratio) / divisor);
  }
  double ratio = c / d, divisor = c * ratio + d;
  return __builtin_complex((a * ratio + b) / divisor, (b * ratio - a) / divisor);
}

static INLINE double _Complex divide(double a, double b, double c, double d) {
  double scale = __builtin_copysign(__builtin_inf(), c);
  if (c == 0 && d == 0) return __builtin_complex(scale * a, scale * b);
  if (IS_INFINITE(a, b) && IS_FINITE(c, d)) {
    prepare_factor(&a, &b);
    scale = __builtin_inf();
  } else if (IS_FINITE(a, b) && IS_INFINITE(c, d)) {
    prepare_factor(&c, &d);
    scale = 0;
  } else {
    return divide_finite(a, b, c, d);
  }
  return __builtin_complex(scale * (a * c + b * d), scale * (b * c - a * d));
}

#define OPERATION(name, Part, operation)                                                           \
  OVERRIDABLE Part _Complex name(Part a, Part b, Part c, Part d) {                                 \
    return (Part _Complex)operation(a, b, c, d);                                                   \
  }

OPERATION(__muldc3, double, multiply)
OPERATION(__mulsc3, float, multiply)
OPERATION(__divdc3, double, divide)
OPERATION(__divsc3, float, divide)
