// The functions of NVIDIA's libdevice that C's libm lacks. Every one has a stand-in, and no
// stand-in claims a name that libdevice does not have.
// REQUIRES: sim
// RUN: %cc -O0 %s -o %t -lm && %run %t
// RUN: %if cuda-toolkit %{ %S/Inputs/compare-with-libdevice %build/lib/ferry/simulator/stand-ins.bc %}
#include "check.h"

#include <math.h>
#include <stdbool.h>

// clang-format off
#define CASES                                                                                      \
  CASE(erf(erfinv(0.3)), 0.3) CASE(erf(erfinv(-0.9)), -0.9) CASE(erfc(erfcinv(1e-20)), 1e-20)      \
  CASE(erfc(erfcinv(1.7)), 1.7) CASE(normcdfinv(0.975), 1.959963984540054)                         \
  CASE(erfcx(2.0), exp(4) * erfc(2)) CASE(erfcx(26.0), exp(676) * erfc(26))                        \
  CASE(cyl_bessel_i0(1.0), 1.2660658777520084) CASE(cyl_bessel_i1(-1.0), -0.5651591039924851)      \
  CASE(norm(2, (double[]){3, 4}), 5) CASE(__saturatef(1.5f), 1)                                    \
  CASE(__fadd_ru(1, 1e-20f) - 1, 0x1p-23) CASE(__dadd_rd(1, -1e-20) - 1, -0x1p-53)                 \
  CASE(__fdiv_ru(1, 3) - __fdiv_rz(1, 3), 0x1p-25) CASE(__ull2float_rz(~0ull), 0x1.fffffep63)      \
  CASE(__float2uint_rn(-2), 0) CASE(__double2int_ru(1e30), 0x7fffffff)                             \
  CASE(__float2int_rd(-1.5f), -2) CASE(__brev(6), 0x60000000)                                      \
  CASE(__byte_perm(0x33221100, 0x77665544, 0x0714), 0x00771144) CASE(__mul24(0xffffff, 3), -3)     \
  CASE(__umulhi(1u << 31, 6), 3) CASE(__mul64hi(-1, 1), -1) CASE(__rhadd(-3, 6), 2)                \
  CASE(__usad(2, 7, 1), 6) CASE(__hiloint2double(__double2hiint(1.5), 0), 1.5)
// clang-format on

#define CASE(expression, value) {#expression, value},
int main(void) {
  const struct {
    const char *name;
    double value;
  } want[] = {CASES};
  enum { COUNT = sizeof want / sizeof *want };
  double got[COUNT];
#pragma omp target map(from : got)
  {
    got[0] = 0;
#ifdef __NVPTX__
    int next = 0;
#undef CASE
#define CASE(expression, value) got[next++] = (double)(expression);
    CASES
#endif
  }
  for (int i = 0; i < COUNT; i++) {
    bool is_close = fabs(got[i] - want[i].value) <= 1e-13 * fabs(want[i].value);
    check_at(__FILE__, __LINE__, want[i].name, is_close ? want[i].value : got[i], want[i].value);
  }
  return verdict();
}
