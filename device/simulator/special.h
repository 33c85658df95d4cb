// The special functions that the vendors' libraries have and the host's libm lacks. They work in
// long double, so that a double's result is right to about its last bit.
#pragma once

#include <math.h>

enum { NEWTON_STEPS = 12 };

// Newton's method, on erf near 0 where that is nearly straight.
static inline long double inverse_erf_near_zero(long double y) {
  long double x = y;
  for (int i = 0; i < NEWTON_STEPS; i++) x -= (erfl(x) - y) / (M_2_SQRTPIl * expl(-x * x));
  return copysignl(x, y);
}

// Newton's method on log erfc, which is concave, from above the root.
static inline long double inverse_erfc_of_small(long double y) {
  if (y == 0) return INFINITY;
  long double x = sqrtl(-logl(y));
  for (int i = 0; i < NEWTON_STEPS; i++)
    x += logl(erfcl(x) / y) * erfcl(x) / (M_2_SQRTPIl * expl(-x * x));
  return x;
}

static inline long double inverse_erf(long double y) {
  if (fabsl(y) < 0.5L) return inverse_erf_near_zero(y);
  return copysignl(inverse_erfc_of_small(1 - fabsl(y)), y);
}

static inline long double inverse_erfc(long double y) {
  return y < 0.5L ? inverse_erfc_of_small(y) : inverse_erf(1 - y);
}

// exp(x^2) erfc(x), by its asymptotic series where the factors would be out of range.
static inline long double scaled_erfc(long double x) {
  if (x < 25) return expl(x * x) * erfcl(x);
  long double term = M_2_SQRTPIl / 2 / x, sum = term;
  for (int k = 1; k < 12; k++) sum += term *= (0.5L - k) / (x * x);
  return sum;
}

// Of order 0 or 1, by the power series, whose terms all have one sign.
static inline long double modified_bessel(int order, long double x) {
  long double term = order ? x / 2 : 1, sum = term;
  if (isnan(x)) return x;
  for (long double k = 1; fabsl(term) > fabsl(sum) * 1e-20L; k++)
    sum += term *= x * x / (4 * k * (k + order));
  return sum;
}
