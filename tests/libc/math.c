// Every road to libm gives the host's results: clang's headers, builtins, vectors, a function that
// is declared by hand or called through a pointer, and complex.h.
// UNSUPPORTED: no-libm
// RUN: %cc -O1 %s %S/Inputs/math_by_hand.c -lm -o %t && %run %t
#include "check.h"

#include <complex.h>
#include <float.h>
#include <math.h>

enum { MOST_RESULTS = 64 };
#define COUNT(array) (int)(sizeof(array) / sizeof *(array))

#pragma omp declare target
double by_hand(int which, double x);

typedef float Pair __attribute__((ext_vector_type(2)));

static double complex make(double x, double y) { return __builtin_complex(x, y); }

static void real_functions(double x, double *out) {
  int n = (int)x, exponent;
  Pair pair =
      __builtin_elementwise_pow(__builtin_elementwise_cos((Pair){(float)x, 1}), (Pair){2, 3});
  double fraction = __builtin_frexp(x, &exponent), whole, rest = __builtin_modf(x, &whole);
  // clang-format off
  const double all[] = {
      __builtin_sin(x), __builtin_cosf((float)x), __builtin_tan(x), __builtin_exp(x),
      __builtin_exp2(x), __builtin_log(x), __builtin_log10f((float)x), __builtin_pow(x, 2.5),
      __builtin_powi(x, -n), __builtin_ldexp(x, -1070), __builtin_fmod(1e22 * x, 0.7),
      __builtin_atan2(x, -2), __builtin_tanh(x), __builtin_erf(x), (double)__builtin_lround(-x),
      (double)__builtin_llrintf((float)x), fraction, exponent, whole, rest, pair.x, pair.y,
      scalbln(0 * x, 1L << 40), scalbln(x, -(1L << 40)), jn(-3, x), jn(40, x), jn(2, 9 * x),
      jnf(12, (float)x), yn(-3, x), fmin(x, NAN), fmax(NAN, x), (float)x * FLT_TRUE_MIN,
      by_hand(0, x), by_hand(1, x), by_hand(2, x), by_hand(3, x)};
  // clang-format on
  for (int i = 0; i < MOST_RESULTS; i++) out[i] = i < COUNT(all) ? all[i] : 0;
}

enum { COMPLEX_FUNCTIONS = 19, FIRST_FLOAT = 17 };

static void complex_functions(double complex z, double complex *out) {
  const double complex all[COMPLEX_FUNCTIONS] = {cexp(z),
                                                 clog(z),
                                                 csqrt(z),
                                                 cproj(z),
                                                 csin(z),
                                                 ccos(z),
                                                 ctan(z),
                                                 casin(z),
                                                 cacos(z),
                                                 catan(z),
                                                 csinh(z),
                                                 ccosh(z),
                                                 ctanh(z),
                                                 casinh(z),
                                                 cacosh(z),
                                                 catanh(z),
                                                 make(cabs(z), carg(z)),
                                                 csqrtf((float complex)z),
                                                 clogf((float complex)z)};
  for (int i = 0; i < COMPLEX_FUNCTIONS; i++) out[i] = all[i];
}
#pragma omp end declare target

static int is_close(double a, double b, double tolerance) {
  return a == b || (isnan(a) && isnan(b)) || (isfinite(b) && fabs(a - b) <= tolerance * fabs(b));
}

static void check_real(double x) {
  double on_device[MOST_RESULTS], on_host[MOST_RESULTS];
#pragma omp target map(from : on_device)
  real_functions(x, on_device);
  real_functions(x, on_host);
  for (int i = 0; i < MOST_RESULTS; i++) {
    double tolerance = on_host[i] == (float)on_host[i] ? 2e-6 : 1e-12;
    if (!is_close(on_device[i], on_host[i], tolerance)) CHECK_EQUAL(on_device[i], on_host[i]);
  }
}

// Annex G leaves some signs open where a part is NaN or the argument is not finite.
static int is_same_part(double a, double b, double complex z, double complex wanted, int function) {
  int is_open =
      isnan(creal(wanted)) || isnan(cimag(wanted)) || !isfinite(creal(z)) || !isfinite(cimag(z));
  if (!is_open && !signbit(a) != !signbit(b)) return 0;
  return is_close(fabs(a), fabs(b), function < FIRST_FLOAT ? 1e-14 : 1e-6) || fabs(a - b) < 1e-322;
}

static void check_complex(void) {
  const double parts[] = {0,   -0.0, 1,      -1,     0.6,      -0.8,      1e-9, 3,
                          -40, 710,  1e-310, -1e308, INFINITY, -INFINITY, NAN};
  enum { PARTS = COUNT(parts) };
  static double complex on_device[PARTS * PARTS][COMPLEX_FUNCTIONS];
#pragma omp target teams distribute parallel for map(from : on_device)
  for (int i = 0; i < PARTS * PARTS; i++)
    complex_functions(make(parts[i / PARTS], parts[i % PARTS]), on_device[i]);
  for (int i = 0; i < PARTS * PARTS; i++) {
    double complex z = make(parts[i / PARTS], parts[i % PARTS]), on_host[COMPLEX_FUNCTIONS];
    complex_functions(z, on_host);
    for (int f = 0; f < COMPLEX_FUNCTIONS; f++) {
      double complex got = on_device[i][f], wanted = on_host[f];
      if (is_same_part(creal(got), creal(wanted), z, wanted, f) &&
          is_same_part(cimag(got), cimag(wanted), z, wanted, f))
        continue;
      failed_checks++;
      printf("function %d of (%g, %g) is (%.17g, %.17g), not (%.17g, %.17g)\n", f, creal(z),
             cimag(z), creal(got), cimag(got), creal(wanted), cimag(wanted));
    }
  }
}

static void check_powers(double complex z) {
  double complex power, of_zero;
#pragma omp target map(from : power, of_zero)
  {
    power = cpow(z, conj(z));
    of_zero = cpowf((float complex)(0 * z), 2);
  }
  CHECK(cabs(power - cpow(z, conj(z))) < 1e-14 * cabs(power));
  CHECK(of_zero == 0);
}

int main(int argc, char **argv) {
  check_real(argc + 1.5);
  check_complex();
  check_powers(make(argc, 2));
  return verdict();
}
