// ERFC_SCALED, and BESSEL_JN and BESSEL_YN for a range of orders.
#include "device/library/fortran/values.h"
#include "device/library/math/libm.h"

double __ferry_erfc(double x), __ferry_jn(int n, double x), __ferry_yn(int n, double x);

// From here erfc nears the end of the doubles, and the asymptotic series needs few terms.
static double erfc_scaled(double x) {
#pragma clang fp contract(off)
  enum { LARGE = 25, TERMS = 8 };
  if (x < LARGE) {
    double square = x * x, error = __builtin_isinf(square) ? 0 : __builtin_fma(x, x, -square);
    return __ferry_exp(square) * (1 + error) * __ferry_erfc(x);
  }
  double sum = 1;
  for (int k = TERMS; k > 0; k--) sum = 1 - (k - 0.5) / (x * x) * sum;
  return sum / x / __builtin_sqrt(PI);
}

float ENTRY(ErfcScaled4)(float x) { return (float)erfc_scaled(x); }
double ENTRY(ErfcScaled8)(double x) { return erfc_scaled(x); }

typedef enum { FIRST_KIND, SECOND_KIND } Bessel;

// Each order is computed by itself, since a recurrence from the compiler's two starting values
// gives only zeros once those underflow.
static INLINE void fill(Descriptor *result, Bessel function, int first, int last, double x) {
  set_extent(result, 0, last < first ? 0 : (size_t)last - (size_t)first + 1);
  allocate_elements(result);
  for (int n = first; n <= last; n++) {
    Number value = {.real = function == FIRST_KIND ? __ferry_jn(n, x) : __ferry_yn(n, x)};
    store_number(element_at(result, (size_t)(n - first)), result->type, value);
  }
}

#define ORDERS(kind, T, type, name, function)                                                      \
  void ENTRY(name##_##kind)(Descriptor * result, int first, int last, T x, T start, T next,        \
                            SOURCE_PARAMETERS) {                                                   \
    fill(result, function, first, last, x);                                                        \
  }                                                                                                \
  void ENTRY(name##X0_##kind)(Descriptor * result, int first, int last, SOURCE_PARAMETERS) {       \
    fill(result, function, first, last, 0);                                                        \
  }
REAL_KINDS(ORDERS, BesselJn, FIRST_KIND)
REAL_KINDS(ORDERS, BesselYn, SECOND_KIND)
