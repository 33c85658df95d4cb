// Each function of C's libm reaches the right stand-in, for both types.
// RUN: %cc -O0 -Wno-absolute-value %s -o %t -lm && %run %t
#include "check.h"

#include <complex.h>
#include <math.h>

// clang-format off
#define FUNCTIONS                                                                                  \
  OF_X(acos) OF_X(asin) OF_X(asinh) OF_X(atan) OF_X(atanh) OF_X(cos) OF_X(cosh) OF_X(sin)          \
  OF_X(sinh) OF_X(tan) OF_X(tanh) OF_X(exp) OF_X(exp2) OF_X(expm1) OF_X(log) OF_X(log2)            \
  OF_X(log10) OF_X(log1p) OF_X(logb) OF_X(ilogb) OF_X(ceil) OF_X(floor) OF_X(nearbyint)            \
  OF_X(rint) OF_X(lrint) OF_X(llrint) OF_X(round) OF_X(lround) OF_X(llround) OF_X(trunc)           \
  OF_X(cbrt) OF_X(sqrt) OF_X(fabs) OF_X(erf) OF_X(erfc) OF_X(lgamma) OF_X(tgamma)                  \
  OF(acosh, y) OF(atan2, x, y) OF(copysign, x, -y) OF(fdim, y, x) OF(fmax, x, y) OF(fmin, x, y)    \
  OF(fmod, y, x) OF(hypot, x, y) OF(nextafter, x, y) OF(pow, x, y) OF(remainder, y, x)             \
  OF(fma, x, y, x) OF(ldexp, x, 3) OF(scalbn, x, 3) OF(scalbln, x, 3)                              \
  OF(frexp, y, &n) ONE(n) OF(remquo, y, x, &n) ONE(n)                                              \
  ONE(modf(y, &whole)) ONE(whole) ONE(modff(y, &whole_float)) ONE(whole_float)                     \
  ONE(!isnan(x)) ONE(!isinf(y / 0)) ONE(!isfinite(x)) ONE(!signbit(-x))                            \
  ONE(__real__((x + y * I) * (y + x * I))) ONE(__imag__((x + y * I) / (y + x * I)))
// clang-format on
#define OF_X(name) OF(name, x)
#define OF(name, ...) ONE(name(__VA_ARGS__)) ONE(name##f(__VA_ARGS__))

#define ONE(expression) #expression,
static const char *const names[] = {FUNCTIONS};
enum { COUNT = sizeof names / sizeof *names };
#undef ONE

static void evaluate(double x, double y, double *results) {
  double whole;
  float whole_float;
  int n;
#define ONE(expression) *results++ = (double)(expression);
  FUNCTIONS
}

int main(void) {
  double want[COUNT], got[COUNT];
  evaluate(0.625, 2.75, want);
#pragma omp target map(from : got)
  evaluate(0.625, 2.75, got);
  for (int i = 0; i < COUNT; i++)
    check_at(__FILE__, __LINE__, names[i], fabs(got[i] - want[i]) < 1e-15 ? want[i] : got[i],
             want[i]);
  return verdict();
}
