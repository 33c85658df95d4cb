// Bessel functions of any integer order, by recurrence from the first two. libdevice has no
// negative orders, and clang's header for AMD runs the recurrence upwards even where that is
// unstable.
#include "device/library/math/libm.h"

static double upwards(unsigned order, double x, double zeroth, double first) {
  for (unsigned k = 1; k < order && !__builtin_isinf(first); k++) {
    double next = 2.0 * k / x * first - zeroth;
    zeroth = first;
    first = next;
  }
  return order ? first : zeroth;
}

// Miller's method: the ratios J(k) / J(k - 1) converge downwards from any start that is high
// enough. J0 and J1 have no zero in common, so the larger gives the scale.
static double downwards(unsigned order, double x, double zeroth, double first) {
  double ratio = 0, product = 1;
  for (uint64_t k = order + 16 + (uint64_t)__builtin_sqrt(64.0 * order); k > 1; k--) {
    ratio = x / (2 * (double)k - x * ratio);
    if (k <= order) product *= ratio;
  }
  if (__builtin_fabs(zeroth) > __builtin_fabs(first)) first = zeroth * x / (2 - x * ratio);
  return product * first;
}

static unsigned order_of(int n) { return n < 0 ? -(unsigned)n : (unsigned)n; }
static double with_sign_of_order(int n, double value) { return n < 0 && n % 2 ? -value : value; }

static double first_kind(int n, double x) {
  unsigned order = order_of(n);
  double zeroth = __ferry_j0(x), first = __ferry_j1(x);
  bool is_stable = order < 2 || order <= __builtin_fabs(x);
  return with_sign_of_order(n, is_stable ? upwards(order, x, zeroth, first)
                                         : downwards(order, x, zeroth, first));
}

static double second_kind(int n, double x) {
  return with_sign_of_order(n, upwards(order_of(n), x, __ferry_y0(x), __ferry_y1(x)));
}

LIBM(double, jn, (int n, double x), return first_kind(n, x))
LIBM(double, yn, (int n, double x), return second_kind(n, x))
LIBM(float, jnf, (int n, float x), return (float)first_kind(n, x))
LIBM(float, ynf, (int n, float x), return (float)second_kind(n, x))
