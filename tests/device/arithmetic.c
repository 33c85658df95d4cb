// libm and complex arithmetic give what the host gets. Without <complex.h>, the products and
// quotients come from the device runtime.
// UNSUPPORTED: no-libm
// RUN: %cc -O2 %s -lm -o %t && %run %t
#include "check.h"

#include <math.h>

enum { FUNCTIONS = 10, PARTS = 6, PAIRS = PARTS * PARTS * PARTS * PARTS };

#pragma omp declare target
static void functions_of(double x, double *results) {
  const double all[FUNCTIONS] = {sin(x), exp(x),         log(x),         pow(x, 2.5), atan2(x, 2),
                                 erf(x), fmod(x, 0.375), cosf((float)x), sqrt(x),     tgamma(x)};
  for (int i = 0; i < FUNCTIONS; i++) results[i] = all[i];
}

typedef struct {
  double _Complex product, quotient;
  float _Complex short_quotient;
} Results;

static Results results_of(const double *parts, int pair) {
  double _Complex a = __builtin_complex(parts[pair % PARTS], parts[pair / PARTS % PARTS]);
  pair /= PARTS * PARTS;
  double _Complex b = __builtin_complex(parts[pair % PARTS], parts[pair / PARTS]);
  return (Results){a * b, a / b, (float _Complex)a / (float _Complex)b};
}
#pragma omp end declare target

static int is_close(double a, double b) {
  return a == b || (isnan(a) && isnan(b)) || fabs(a - b) <= 1e-6 * fabs(b);
}

static int is_infinite(double _Complex z) { return isinf(__real__ z) || isinf(__imag__ z); }

static int is_same(double _Complex a, double _Complex b) {
  if (is_infinite(a) || is_infinite(b)) return is_infinite(a) && is_infinite(b);
  return is_close(__real__ a, __real__ b) && is_close(__imag__ a, __imag__ b);
}

int main(int argc, char **argv) {
  double x = argc + 0.3, on_device[FUNCTIONS], on_host[FUNCTIONS];
#pragma omp target map(from : on_device)
  functions_of(x, on_device);
  functions_of(x, on_host);
  for (int i = 0; i < FUNCTIONS; i++) CHECK(is_close(on_device[i], on_host[i]));

  const double parts[PARTS] = {0, 1.5, -4, INFINITY, -INFINITY, NAN};
  static Results results[PAIRS];
#pragma omp target teams distribute parallel for map(from : results)
  for (int pair = 0; pair < PAIRS; pair++) results[pair] = results_of(parts, pair);
  for (int pair = 0; pair < PAIRS; pair++) {
    Results wanted = results_of(parts, pair);
    CHECK(is_same(results[pair].product, wanted.product));
    CHECK(is_same(results[pair].quotient, wanted.quotient));
    CHECK(is_same(results[pair].short_quotient, wanted.short_quotient));
  }
  return verdict();
}
