// A square root and a quotient are correctly rounded, unless fast math is asked for. Only a GPU can
// show the difference, so the instructions are checked too. kernels/inner_roots.c tests those that
// an inner loop gets in their place.
// REQUIRES: nvidia
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %cc -O2 %s -lm -o program && %run %t/program
// RUN: env FERRY_SKIP_PASSES=square_roots %cc -O2 %s -lm -o exact -Wl,--save-temps -Xoffload-linker --save-temps
// clang 18 keeps no PTX.
// RUN: %if since-19 %{ cat exact*.s | FileCheck %s \
// RUN:   --implicit-check-not=approx --implicit-check-not=ftz %}
// RUN: %cc -O2 -ffast-math %s -lm -o fast -Wl,--save-temps -Xoffload-linker --save-temps
// RUN: %if since-19 %{ cat fast*.s | FileCheck %s --check-prefix=FAST %}
// CHECK-DAG: sqrt.rn.f32
// CHECK-DAG: div.rn.f32
// FAST: sqrt.approx
#include "check.h"

#include <math.h>

enum { COUNT = 1 << 20 };
static float roots[COUNT], tiny_roots[COUNT], quotients[COUNT];

int main(void) {
#pragma omp target teams distribute parallel for map(from : roots, tiny_roots, quotients)
  for (int i = 0; i < COUNT; i++) {
    roots[i] = sqrtf((float)i);
    tiny_roots[i] = __builtin_sqrtf((float)i * 0x1p-149f);
    quotients[i] = 3 / (float)(i + 1);
  }
  for (int i = 0; i < COUNT; i++) {
    CHECK_EQUAL(roots[i], sqrtf((float)i));
    CHECK_EQUAL(tiny_roots[i], sqrtf((float)i * 0x1p-149f));
    CHECK_EQUAL(quotients[i], 3 / (float)(i + 1));
  }
  return verdict();
}
