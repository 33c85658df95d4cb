// RUN: rm -rf %t.d && mkdir %t.d
// RUN: %cc --pgo -O2 %s %S/Inputs/counted_part.c -o %t
// RUN: env LLVM_PROFILE_FILE=%t.d/run.profraw %t 2>&1 | count 0
// RUN: ls %t.d/run.profraw && llvm-profdata merge %t.d/*-*.run.profraw -o %t.d/device.profdata
// RUN: llvm-profdata show --all-functions --counts %t.d/device.profdata | FileCheck %s
// CHECK-DAG: Block counts: [{{.*}}900, 100, {{.*}}, 34]
// CHECK-DAG: Block counts: [900, 129]
//
// RUN: llvm-profdata merge %t.d/*.profraw -o %t.d/all.profdata
// RUN: %cc --pgo-use=%t.d/all.profdata -O2 --offload-device-only -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefix=WEIGHTS
// WEIGHTS-DAG: !"branch_weights", i32 100, i32 900}
// WEIGHTS-DAG: !"branch_weights", i32 34, i32 966}
// RUN: %cc --pgo-use=%t.d/all.profdata -Werror -O2 %s %S/Inputs/counted_part.c -o %t-tuned && %t-tuned
//
// RUN: env LLVM_PROFILE_FILE=%t.d/again.profraw LIBOMPTARGET_DEVICE_RTL_DEBUG=16 %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=DUMP
// DUMP: ferry: device 0: function with hash {{.*}}, counter 1: 129
// RUN: not %cc --pgo-use=%t.d/run.profraw %s 2>&1 | FileCheck %s --check-prefix=RAW
// RAW: ferry: error: {{.*}}run.profraw is not a merged profile
#include "check.h"

int weight_in_part(int i);

static int weight(int i) {
  if (i % 30 == 0) return 2;
  return 0;
}

int main(void) {
  int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 1000; i++) {
    sum += weight(i);
    if (i % 10 == 0)
      sum += 3;
    else
      sum += weight_in_part(i - i / 10 - 1);
  }
  CHECK(sum == 34 * 2 + 100 * 3 + 900 + 129 * 4);
  return verdict();
}
